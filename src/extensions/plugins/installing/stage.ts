// Gets a plugin ready in a scratch folder, where it can be looked at before anything is changed.
import { existsSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, UserError } from '../../../base/errors.ts'
import { realPath } from '../../../base/paths.ts'
import type { JsonObject } from '../../../base/schema.ts'
import type { Entry } from '../../../setup/plugins/catalog.ts'
import { type Layout, readLayout } from '../../../setup/plugins/layout.ts'
import { type Checked, COMPONENT_KEYS } from '../../../setup/plugins/manifest.ts'
import { formatProblem } from '../../../setup/problems.ts'
import { statOf } from '../../../setup/reading/files.ts'
import type { Problem } from '../../../setup/types.ts'
import type { PluginContext } from '../context.ts'
import type { Marketplace } from '../marketplaces.ts'
import { checkChoiceAllowed } from '../policy.ts'
import { type Preview, previewPlugin } from '../preview.ts'
import { fetchPlugin, output } from '../sources/plugin.ts'
import { copyPlugin } from './copy.ts'

export interface Offer {
  id: string
  marketplace: Marketplace
  entry: Checked<Entry>
  /** A git tag to take in place of the entry's own pin. */
  tag?: string
}

export interface Staged {
  id: string
  root: string
  version: string
  digest: string
  commit?: string
  sourceFolder?: string
  declarations: JsonObject
  about: Layout['about']
  preview: Preview
}

const KEPT_FROM_ENTRY = [...COMPONENT_KEYS, 'description', 'userConfig', 'dependencies', 'channels', 'experimental']
const PACKAGES_TIMEOUT_MS = 60_000
const BUN = ['bun', 'install', '--frozen-lockfile', '--ignore-scripts']
const NPM = ['npm', 'ci', '--ignore-scripts', '--no-audit', '--no-fund']
const INSTALLERS = { 'bun.lock': BUN, 'bun.lockb': BUN, 'npm-shrinkwrap.json': NPM, 'package-lock.json': NPM }

export async function stage(offer: Offer, staging: string, context: PluginContext): Promise<Staged> {
  const { id, entry } = offer
  checkChoiceAllowed(id, true, context.setup)
  context.progress(`Fetching ${id}`)
  const folder = mkdtempSync(join(staging, 'plugin-'))
  const fetched = await fetchPlugin(offer, join(folder, 'fetched'), context)
  if (!statOf(fetched.folder)?.isDirectory()) throw new UserError(`The source of ${id} is not a folder.`)
  const root = join(folder, 'copy')
  const digest = copyPlugin(fetched.folder, fetched.boundary, root, (name) =>
    context.progress(`Left out ${name}: the link leads nowhere, or outside the marketplace`),
  )

  const problems: Problem[] = []
  const layout = readLayout(root, entry, problems)
  // The scratch folder's name would mean nothing to the reader.
  const relabel = (problem: Problem): Problem => ({ ...problem, file: problem.file.replace(root, id) })
  if (!layout) throw new UserError(problems.map(relabel).map(formatProblem).join('\n'))
  const preview = previewPlugin({ id, root, layout }, context.setup)
  const version = layout.about.version || (fetched.fingerprint ?? digest).slice(0, 12)
  return {
    id,
    root,
    version,
    digest,
    commit: fetched.commit,
    sourceFolder:
      offer.marketplace.source.source === 'directory' && typeof entry.value.source === 'string'
        ? realPath(fetched.folder)
        : undefined,
    declarations: declarationsOf(entry.value),
    about: layout.about,
    preview: { ...preview, version, problems: [...problems, ...preview.problems].map(relabel) },
  }
}

/** Installs a plugin's locked Node packages, without their scripts. Many plugins work even if this fails. */
export async function installPackages({ id, root }: Staged, context: PluginContext): Promise<void> {
  const has = (name: string): boolean => existsSync(join(root, name))
  const [program, ...args] = Object.entries(INSTALLERS).find(([lockfile]) => has(lockfile))?.[1] ?? []
  if (!program || !has('package.json')) return
  context.progress(`Installing the packages of ${id} with ${program}`)
  await output(program, args, root, PACKAGES_TIMEOUT_MS, context).catch((error) => {
    context.signal?.throwIfAborted()
    context.progress(`The packages of ${id} are not installed: ${messageOf(error)}`)
  })
}

function declarationsOf(entry: Entry): JsonObject {
  return {
    ...Object.fromEntries(Object.entries(entry).filter(([key]) => KEPT_FROM_ENTRY.includes(key))),
    strict: entry.strict ?? true,
    ...(typeof entry.source === 'string' ? { relativeSource: entry.source } : { sourceIsExternal: true }),
  }
}
