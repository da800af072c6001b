// Fetches a plugin's files from each kind of source that a marketplace entry can name.
import { mkdirSync } from 'node:fs'
import { isAbsolute, join, relative } from 'node:path'
import { UserError } from '../../../base/errors.ts'
import { isInside } from '../../../base/paths.ts'
import { run } from '../../../base/process.ts'
import type { Infer } from '../../../base/schema.ts'
import { clip } from '../../../base/text.ts'
import { sha256, unpack } from '../../../setup/plugins/archive.ts'
import { type Entry, entryFolder, pathFault } from '../../../setup/plugins/catalog.ts'
import { type Checked, checked, report } from '../../../setup/plugins/manifest.ts'
import { objectAt } from '../../../setup/plugins/state.ts'
import { statOf } from '../../../setup/reading/files.ts'
import { childPart } from '../../../setup/reading/json-part.ts'
import type { Problem } from '../../../setup/types.ts'
import { type PluginContext, strictly, withoutSecrets } from '../context.ts'
import type { Marketplace } from '../marketplaces.ts'
import { checkCommandSourcesAllowed } from '../policy.ts'
import { download } from './download.ts'
import { checkOut, headCommit, type Repository } from './git.ts'

const text = { type: 'string', minLength: 1 } as const
const pin = { ref: text, sha: { type: 'string', pattern: '^[0-9a-fA-F]{40}$' }, path: text } as const

const SOURCE_SCHEMAS = {
  github: { type: 'object', properties: { repo: text, ...pin }, required: ['repo'] },
  url: { type: 'object', properties: { url: text, ...pin }, required: ['url'] },
  'git-subdir': { type: 'object', properties: { url: text, ...pin }, required: ['url', 'path'] },
  npm: {
    type: 'object',
    properties: {
      package: { type: 'string', pattern: '^(@[\\w][\\w.-]*/)?[\\w][\\w.-]*$' },
      // A version, range or tag. A path or a git address here would have npm run that package's scripts.
      version: { type: 'string', pattern: '^[\\w^~<>=*][\\w.+^~<>=*| -]*$' },
      registry: text,
    },
    required: ['package'],
  },
  archive: {
    type: 'object',
    properties: { url: text, sha256: { type: 'string', pattern: '^[0-9a-fA-F]{64}$' } },
    required: ['url'],
  },
  command: {
    type: 'object',
    properties: {
      command: { type: 'string', pattern: '^[ -~]{1,500}$' },
      timeout: { type: 'number', exclusiveMinimum: 0, maximum: 600 },
    },
    required: ['command'],
  },
} as const

type Kind = keyof typeof SOURCE_SCHEMAS
type SourceOf<K extends Kind> = { source: K } & Infer<(typeof SOURCE_SCHEMAS)[K]>
export type ExternalSource = { [K in Kind]: SourceOf<K> }[Kind]

export interface Fetched {
  folder: string
  /** Links may be followed within this folder. */
  boundary: string
  commit?: string
  /** Stands for the version when the plugin states none. */
  fingerprint?: string
}

const NPM_TIMEOUT_MS = 300_000
const COMMAND_TIMEOUT_S = 60

/** `undefined` for a source that is a path, and, with a problem, for a bad one. */
export function externalSource(entry: Checked<Entry>, problems: Problem[]): ExternalSource | undefined {
  if (typeof entry.value.source === 'string') return undefined
  const part = childPart(entry, 'source')
  const kind = String(objectAt(part.value).source)
  if (Object.hasOwn(SOURCE_SCHEMAS, kind))
    return checked<ExternalSource>(part, SOURCE_SCHEMAS[kind as Kind], problems)?.value
  const kinds = Object.keys(SOURCE_SCHEMAS).join(', ')
  report(problems, 'error', part, ['source'], `The kind of source is "${kind}". Use a path or one of: ${kinds}.`)
  return undefined
}

export function repositoryOf(source: ExternalSource | undefined): (Repository & { path?: string }) | undefined {
  if (source?.source !== 'github' && source?.source !== 'url' && source?.source !== 'git-subdir') return undefined
  const { ref, sha, path } = source
  return { url: source.source === 'github' ? source.repo : source.url, ref, sha, path }
}

/** `target` does not exist yet. A `tag` replaces the commit that a git source is pinned to. */
export async function fetchPlugin(
  { entry, marketplace, tag }: { entry: Checked<Entry>; marketplace: Marketplace; tag?: string },
  target: string,
  context: PluginContext,
): Promise<Fetched> {
  const source = strictly((problems) => externalSource(entry, problems))
  const repository = repositoryOf(source)
  if (repository) return fromGit(tag ? { ...repository, ref: tag, sha: undefined } : repository, target, context)
  if (source?.source === 'npm') return fromNpm(source, target, context)
  if (source?.source === 'archive') return fromArchive(source, marketplace, target, context)
  if (source?.source === 'command') return fromCommand(source, context)
  return fromMarketplace(entry, marketplace, context)
}

async function fromMarketplace(
  entry: Checked<Entry>,
  marketplace: Marketplace,
  context: PluginContext,
): Promise<Fetched> {
  const kind = marketplace.source.source
  if (kind === 'url' || kind === 'settings')
    throw new UserError(
      `The source of ${entry.value.name} is a path, but ${marketplace.name} is only a catalog, with no files. Add the marketplace's git repository instead.`,
    )
  const folder = strictly((problems) => entryFolder(marketplace.catalog, entry, problems)) as string
  const commit =
    kind === 'git' || kind === 'github' ? await headCommit(marketplace.installLocation, context) : undefined
  return { folder, boundary: marketplace.catalog.root, commit, fingerprint: commit }
}

async function fromGit(
  source: Repository & { path?: string },
  target: string,
  context: PluginContext,
): Promise<Fetched> {
  const folder = join(target, source.path ?? '')
  const refuse = (fault: string): UserError => new UserError(`The path "${source.path}" ${fault}.`)
  if (!isInside(target, folder)) throw refuse("leads outside the repository's folder")
  const subfolder = relative(target, folder)
  const commit = await checkOut({ ...source, sparse: subfolder ? [subfolder] : undefined }, target, context)
  const fault = pathFault(target, folder, 'repository')
  if (fault) throw refuse(fault)
  return { folder, boundary: target, commit, fingerprint: commit }
}

async function fromNpm(source: SourceOf<'npm'>, target: string, context: PluginContext): Promise<Fetched> {
  const wanted = `${source.package}@${source.version ?? 'latest'}`
  context.progress(`Fetching ${wanted} with npm`)
  mkdirSync(target)
  // A shallow install keeps the package's own dependencies inside it, so that the copy has them.
  const flags = ['--ignore-scripts', '--install-strategy=shallow', '--no-audit', '--no-fund', `--prefix=${target}`]
  const registry = source.registry ? [`--registry=${source.registry}`] : []
  await output('npm', ['install', ...flags, ...registry, '--', wanted], target, NPM_TIMEOUT_MS, context)
  const folder = join(target, 'node_modules', source.package)
  return { folder, boundary: folder }
}

async function fromArchive(
  source: SourceOf<'archive'>,
  marketplace: Marketplace,
  target: string,
  context: PluginContext,
): Promise<Fetched> {
  const bytes = await download(
    source.url,
    marketplace.source.source === 'url' ? marketplace.source : undefined,
    context,
  )
  const digest = sha256(bytes)
  if (source.sha256 && source.sha256.toLowerCase() !== digest)
    throw new UserError(`The archive's SHA-256 is ${digest}, but the marketplace says ${source.sha256}.`)
  return { folder: await unpack(bytes, target), boundary: target, fingerprint: digest }
}

async function fromCommand({ command, timeout }: SourceOf<'command'>, context: PluginContext): Promise<Fetched> {
  checkCommandSourcesAllowed(context.setup)
  if (!(await context.approveCommand(command)))
    throw new UserError(`This plugin is fetched by running a command, which needs your approval (--yes): ${command}`)
  context.progress(`Running ${command}`)
  const timeoutMs = (timeout ?? COMMAND_TIMEOUT_S) * 1000
  const folder = (await output('sh', ['-c', command], context.setup.places.home, timeoutMs, context)).trim()
  if (!isAbsolute(folder) || !statOf(folder)?.isDirectory())
    throw new UserError(`The command must print one absolute path of a folder, but it printed "${clip(folder, 200)}".`)
  return { folder, boundary: folder }
}

export async function output(
  program: string,
  args: string[],
  cwd: string,
  timeoutMs: number,
  { setup, signal }: PluginContext,
): Promise<string> {
  const { ending, code, stdout, stderr } = await run(program, args, { cwd, env: setup.env, timeoutMs, signal })
  signal?.throwIfAborted()
  if (ending === 'timeout') throw new UserError(`${program} took over ${timeoutMs / 1000} s.`)
  if (code !== 0)
    throw new UserError(`${program} failed with code ${code}: ${withoutSecrets(clip(stderr.trim(), 2000))}`)
  return stdout
}
