// Checkouts of marketplaces and plugins, with the user's own git and its credentials.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isOn, positiveInteger } from '../../../base/env.ts'
import { UserError } from '../../../base/errors.ts'
import { git } from '../../../base/git.ts'
import { type PluginContext, removeTree, withoutSecrets } from '../context.ts'

export interface Repository {
  /** Anything git can clone, or `owner/repo` on GitHub. */
  url: string
  ref?: string
  /** Wins over `ref`. */
  sha?: string
  /** Only these folders are checked out. */
  sparse?: readonly string[]
}

export const GITHUB_SHORTHAND = /^[A-Za-z0-9][\w-]*\/[\w.-]+$/
const TIMEOUT_MS = 120_000
/** Set inside a git hook, these would point our commands at the user's repository. */
const NO_OUTER_REPOSITORY = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
}

/** Returns the commit that is now in `folder`. */
export async function checkOut(repository: Repository, folder: string, context: PluginContext): Promise<string> {
  const { ref, sha, sparse } = repository
  const inFolder = (...args: string[]): Promise<string> => runGit(args, folder, context)
  const flags = [
    '--no-checkout',
    ...(sha || sparse ? ['--filter=blob:none'] : []),
    ...(ref && !sha ? [`--branch=${ref}`] : []),
  ]
  await atAnyAddress(repository.url, context, (url) => {
    context.progress(`Cloning ${withoutSecrets(url)}`)
    return clone(url, flags, folder, context)
  })
  if (sparse) await inFolder('sparse-checkout', 'set', '--cone', '--', ...sparse)
  if (sha) await fetchCommit(sha, folder, context)
  await inFolder('checkout', '--force', ...(sha ? ['--detach', sha] : ['HEAD']))
  if (existsSync(join(folder, '.gitmodules')))
    await inFolder('submodule', 'update', '--init', '--recursive', '--', ...(sparse ?? []))
  return headCommit(folder, context)
}

export async function headCommit(folder: string, context: PluginContext): Promise<string> {
  return (await runGit(['rev-parse', 'HEAD'], folder, context)).trim()
}

export async function listTags(address: string, context: PluginContext): Promise<string[]> {
  const listing = await atAnyAddress(address, context, (url) =>
    runGit(['ls-remote', '--tags', '--refs', '--', url], context.setup.places.home, context),
  )
  return [...listing.matchAll(/\trefs\/tags\/(.+)/g)].map((match) => match[1] as string)
}

/** HTTPS needs no key for a public repository; SSH is how most people reach a private one. */
async function atAnyAddress<T>(url: string, context: PluginContext, attempt: (url: string) => Promise<T>): Promise<T> {
  if (!GITHUB_SHORTHAND.test(url)) return attempt(url)
  const path = `${url.replace(/\.git$/, '')}.git`
  return attempt(`https://github.com/${path}`).catch((error) => {
    if (context.signal?.aborted || isOn(context.setup.env, 'CLAUDE_CODE_PLUGIN_PREFER_HTTPS')) throw error
    return attempt(`git@github.com:${path}`).catch(() => Promise.reject(error))
  })
}

async function clone(url: string, flags: string[], folder: string, context: PluginContext): Promise<void> {
  const attempt = (...depth: string[]): Promise<string> => {
    removeTree(folder)
    return runGit(['clone', '--quiet', ...depth, ...flags, '--', url, folder], dirname(folder), context)
  }
  // A repository served as plain files cannot be cloned shallowly.
  await attempt('--depth=1').catch((error) => (/shallow/.test(error.message) ? attempt() : Promise.reject(error)))
}

/** Not every server hands out a commit by its name. */
async function fetchCommit(sha: string, folder: string, context: PluginContext): Promise<void> {
  const fetch = (...args: string[]): Promise<string> => runGit(['fetch', '--quiet', ...args], folder, context)
  const deepen = existsSync(join(folder, '.git', 'shallow')) ? ['--unshallow'] : []
  await fetch('--depth=1', 'origin', sha).catch(() => fetch(...deepen, 'origin', '+refs/heads/*:refs/remotes/origin/*'))
}

async function runGit(args: string[], cwd: string, { setup, signal }: PluginContext): Promise<string> {
  const timeoutMs = positiveInteger(setup.env, 'CLAUDE_CODE_PLUGIN_GIT_TIMEOUT_MS') ?? TIMEOUT_MS
  const result = await git(args, { cwd, env: { ...setup.env, ...NO_OUTER_REPOSITORY }, timeoutMs, signal })
  signal?.throwIfAborted()
  if (result.ending === 'timeout')
    throw new UserError(
      `git ${args[0]} took over ${timeoutMs / 1000} s. CLAUDE_CODE_PLUGIN_GIT_TIMEOUT_MS allows more.`,
    )
  if (result.code !== 0) throw new UserError(`git ${args[0]} failed: ${withoutSecrets(result.stderr.trim())}`)
  return result.stdout
}
