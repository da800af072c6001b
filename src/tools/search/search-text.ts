// Grep first lists the files that match, then drops those that may not be read, and only then asks for lines.
// So no text of a denied file is ever among the output, and pages come in a stable order.
import { statSync } from 'node:fs'
import { basename, dirname, isAbsolute } from 'node:path'
import { count } from '../../base/text.ts'
import { notFound, statFile } from '../files/inspect.ts'
import type { GrepInput } from '../grep.ts'
import { shownPath } from '../paths.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import { type Found, newestFirst, pathsIn, ripgrep, SKIP_VERSION_CONTROL, under } from './ripgrep.ts'

interface Search {
  input: GrepInput
  context: ToolContext
  folder: string
  /** `.`, or the one file to search. */
  target: string
  offset: number
  limit: number
}

const DEFAULT_LIMIT = 250
const MAX_LIMIT = 10_000
const FILES_PER_RUN = 200

export function searchText(path: string, input: GrepInput, context: ToolContext): Promise<ToolResult> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  if (!isFolder && !statFile(path)) throw notFound(path, context)
  const search: Search = {
    input,
    context,
    folder: isFolder ? path : dirname(path),
    target: isFolder ? '.' : `./${basename(path)}`,
    offset: input.offset ?? 0,
    limit: Math.min((input.head_limit ?? DEFAULT_LIMIT) || MAX_LIMIT, MAX_LIMIT),
  }
  const modes = { files_with_matches: listFiles, content: showLines, count: countMatches }
  return modes[input.output_mode ?? 'files_with_matches'](search)
}

async function listFiles(search: Search): Promise<ToolResult> {
  const { context, folder } = search
  const found = await scan('--files-with-matches', search)
  const files = newestFirst(pathsIn(found, folder).filter((path) => context.mayRead(path)))
  const { items, notes, applied } = paged(files, search, found)
  const filenames = items.map((path) => shownPath(path, context))
  return {
    content: [files.length ? `Found ${count(files.length, 'file')}` : 'No files found', ...filenames, ...notes].join(
      '\n',
    ),
    details: {
      mode: 'files_with_matches',
      filenames,
      numFiles: filenames.length,
      totalFiles: files.length,
      ...applied,
    },
  }
}

async function countMatches(search: Search): Promise<ToolResult> {
  const { context, folder, input } = search
  const found = await scan(input['-o'] ? '--count-matches' : '--count', search)
  const counts = [...found.text.matchAll(/([^\0]+)\0(\d+)\r?\n/gy)]
    .map(([, name = '', matches]) => ({ path: under(folder, name), matches: Number(matches) }))
    .filter(({ path }) => context.mayRead(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
  const numMatches = counts.reduce((sum, { matches }) => sum + matches, 0)
  const { items, notes, applied } = paged(counts, search, found)
  const lines = items.map(({ path, matches }) => `${shownPath(path, context)}:${matches}`)
  const total = `Found ${count(numMatches, 'occurrence')} in ${count(counts.length, 'file')}.`
  return {
    content: [...lines, total, ...notes].join('\n'),
    details: {
      mode: 'count',
      filenames: [],
      numFiles: counts.length,
      numMatches,
      content: lines.join('\n'),
      ...applied,
    },
  }
}

async function showLines(search: Search): Promise<ToolResult> {
  const { context, folder, input, offset, limit } = search
  let found = await scan('--files-with-matches', search)
  const files = pathsIn(found, folder).sort()
  const wanted = offset + limit + 1
  const flags = [...matchFlags(input), ...lineFlags(search), `--max-count=${wanted}`, '--']
  let lines: string[] = []
  for (let next = 0; next < files.length && lines.length < wanted; next += FILES_PER_RUN) {
    const batch = files.slice(next, next + FILES_PER_RUN).filter((path) => context.mayRead(path))
    if (batch.length === 0) continue
    // A file named `-` would be taken for standard input.
    const names = batch.map((path) => shownPath(path, context).replace(/^-$/, './-'))
    const more = await ripgrep([...flags, ...names], names.every(isAbsolute) ? folder : context.workspace.cwd, context)
    lines = lines.concat(more.text.split(/\r?\n/, wanted + 1).slice(0, -1))
    if (more.caveat) found = more
  }
  const { items, notes, applied } = paged(lines, search, found)
  const content = items.join('\n')
  return {
    content: [lines.length ? content : 'No matches found', ...notes].join('\n'),
    details: { mode: 'content', filenames: [], numFiles: 0, content, numLines: items.length, ...applied },
  }
}

function scan(mode: string, { input, context, folder, target }: Search): Promise<Found> {
  // Models write several globs apart with spaces or commas, but a comma in braces belongs to its glob.
  const globs = input.glob?.match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? []
  const filters = [...globs.map((glob) => `--glob=${glob.replace(/^\.\//, '/')}`), ...SKIP_VERSION_CONTROL]
  if (input.type) filters.push(`--type=${input.type}`)
  return ripgrep(
    [mode, '--null', '--with-filename', '--hidden', ...filters, ...matchFlags(input), target],
    folder,
    context,
  )
}

function matchFlags(input: GrepInput): string[] {
  const flags = [`--regexp=${input.pattern}`]
  // Lets `$` match before a carriage return, unless that is what is being looked for.
  if (!/\r|\\(r|x0d)/i.test(input.pattern)) flags.push('--crlf')
  if (input['-i']) flags.push('--ignore-case')
  if (input.multiline) flags.push('--multiline', '--multiline-dotall')
  return flags
}

function lineFlags({ input, target }: Search): string[] {
  const around = input['-C'] ?? (Number(input.context) || 0)
  return [
    '--threads=1',
    '--no-heading',
    '--max-columns=500',
    '--max-columns-preview',
    target === '.' ? '--with-filename' : '--no-filename',
    input['-n'] === false ? '--no-line-number' : '--line-number',
    `--before-context=${input['-B'] ?? around}`,
    `--after-context=${input['-A'] ?? around}`,
    ...(input['-o'] ? ['--only-matching'] : []),
  ]
}

function paged<Item>(
  all: readonly Item[],
  { offset, limit }: Search,
  { caveat }: Found,
): { items: Item[]; notes: string[]; applied: { appliedLimit?: number; appliedOffset?: number } } {
  const hasMore = all.length > offset + limit
  const notes = caveat ? [caveat] : []
  if (hasMore) notes.push(`[There is more. Narrow the search, or go on with offset ${offset + limit}.]`)
  if (all.length > 0 && all.length <= offset) notes.push(`[Offset ${offset} is past the last result.]`)
  const applied = { appliedLimit: hasMore ? limit : undefined, appliedOffset: offset || undefined }
  return { items: all.slice(offset, offset + limit), notes, applied }
}
