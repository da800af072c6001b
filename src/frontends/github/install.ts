// `reins github install` and `/install-github-app`. Only files are written: nothing is sent to GitHub.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { git } from '../../base/git.ts'
import { ancestors } from '../../base/paths.ts'
import { listProviders, type Provider } from '../../models/providers.ts'
import { findPlaces } from '../../setup/places.ts'
import { DEFAULT_TRIGGER } from './inputs.ts'
import { workflowFiles } from './workflows.ts'

interface InstallOptions {
  cwd: string
  env: Env
  /** `owner/repo@ref`. By default, the commit on GitHub that this Reins was built from. */
  action?: string
  trigger?: string
  model?: string
  /** Replaces workflows that differ. */
  force?: boolean
}

/** Resolves to what the user is told. Throws `UserError` before any file is written. */
export async function installWorkflows(options: InstallOptions): Promise<string> {
  const { cwd, env, model, force, trigger = DEFAULT_TRIGGER } = options
  const root = findPlaces(cwd, env).projectRoot
  if (!existsSync(join(root, '.git'))) throw new UserError(`${root} is not in a git repository.`)
  const action = options.action ?? (await ownOrigin(env))
  if (!action)
    throw new UserError(
      'Name the action, as owner/repo@ref: a copy of Reins on GitHub, and a tag or commit in it. ' +
        'For example: reins github install your-org/reins@v0.1.0',
    )
  check(action, /^[\w-]+\/[\w.-]+@[\w./-]+$/, 'The action must be named as owner/repo@ref')
  check(trigger, /^[@/]?\w[\w-]*$/, 'The trigger must be one word, such as @claude')
  if (model) check(model, /^\w[\w./:@[\]-]*$/, 'The model must be an alias, an id or provider/id')

  const provider = providerOf(model)
  const keyVariable = provider.keyVariables?.at(-1)
  const files = Object.entries(workflowFiles({ action, trigger, model, keyVariable }))
  const changed = files.filter(([name, text]) => differs(join(root, name), text)).map(([name]) => name)
  if (changed.length > 0 && !force)
    throw new UserError(
      `Nothing was written, as this would replace ${changed.join(' and ')}. \`reins github install --force\` does so.`,
    )
  for (const [name, text] of files) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }
  return [
    `Wrote ${files.map(([name]) => name).join(' and ')}, using ${action}.`,
    'Next:',
    ...(keyVariable ? [`- Store the key as a secret of the repository: gh secret set ${keyVariable}`] : []),
    ...(provider.baseUrl.startsWith('https:')
      ? []
      : [`- Give the action's step the address or credentials of ${provider.name}, under env.`]),
    '- Commit both files to the default branch.',
    `- Write ${trigger} in an issue or a pull request.`,
  ].join('\n')
}

function check(value: string, form: RegExp, rule: string): void {
  if (!form.test(value)) throw new UserError(`${rule}, and "${value}" is not.`)
}

function differs(path: string, text: string): boolean {
  return existsSync(path) && readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== text
}

/** A runner has none of this machine's variables or settings, so only the built-in providers count. */
function providerOf(model: string | undefined): Provider {
  const providers = listProviders({})
  const name = /^(\w+)\//.exec(model ?? '')?.[1]?.toLowerCase() ?? 'anthropic'
  const provider = providers.get(name)
  if (provider) return provider
  throw new UserError(`There is no provider "${name}". Choose from: ${[...providers.keys()].join(', ')}.`)
}

/** For a Reins that runs from a clone of a repository on GitHub: the newest commit that both have. */
async function ownOrigin(env: Env): Promise<string | undefined> {
  const cwd = ancestors(fileURLToPath(import.meta.url)).find((folder) => existsSync(join(folder, 'package.json')))
  if (!cwd || !existsSync(join(cwd, '.git'))) return undefined
  const url = (await git(['config', 'remote.origin.url'], { cwd, env })).stdout.trim()
  const commit = (await git(['merge-base', 'HEAD', 'origin/HEAD'], { cwd, env })).stdout.trim()
  const repository = /[/@]github\.com[:/]([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url)?.[1]
  return repository && commit ? `${repository}@${commit}` : undefined
}
