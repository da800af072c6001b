// Grep first lists the files that match, then drops those that may not be read, and only then asks for lines.
// So no text of a denied file is ever among the output, and pages come in a stable order.
import { statSync } from 'node:fs'
import { basename, dirname, isAbsolute } from 'node:path'
import { count } from '../../base/text.ts'
import { notFound, statFile } from '../files/inspect.ts'
import type { GrepInput } from '../grep.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import { filterFlags, lineFlags, matchFlags } from './grep-flags.ts'
import { Listing, namesIn } from './listing.ts'
import { type Found, ripgrep } from './ripgrep.ts'

interface Search {
  input: GrepInput
  context: ToolContext
  folder: string
  listing: Listing
  /** `.`, or the one file to search. */
  target: string
  mayRead(name: string): boolean
  offset: number
  limit: number
}

const DEFAULT_LIMIT = 250
const MAX_LIMIT = 10_000
const FILES_PER_RUN = 200
/** About 6,000 names. A search that finds more is worth cutting short. */
const MANY_NAMES_BYTES = 256 * 1024
/** About 400 names, which is enough for a usual page. */
const FIRST_NAMES_BYTES = 16 * 1024

export function searchText(path: string, input: GrepInput, context: ToolContext): Promise<ToolResult> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  if (!isFolder && !statFile(path, context)) throw notFound(path, context)
  const folder = isFolder ? path : dirname(path)
  const listing = new Listing(folder, context)
  const search: Search = {
    input,
    context,
    folder,
    listing,
    // The gate has judged a file that the call names, and the user may have approved it.
    mayRead: isFolder ? listing.mayRead : () => true,
    target: isFolder ? '.' : `./${basename(path)}`,
    offset: input.offset ?? 0,
    limit: Math.min((input.head_limit ?? DEFAULT_LIMIT) || MAX_LIMIT, MAX_LIMIT),
  }
  const modes = { files_with_matches: listFiles, content: showLines, count: countMatches }
  return modes[input.output_mode ?? 'files_with_matches'](search)
}

async function listFiles(search: Search): Promise<ToolResult> {
  const { listing } = search
  const found = await scan(['--files-with-matches'], search)
  const files = listing.newestFirst(namesIn(found).filter(search.mayRead))
  const { items, notes, applied } = paged(files, search, found)
  const filenames = items.map(listing.shown)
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
  const { listing, input } = search
  const found = await scan([input['-o'] ? '--count-matches' : '--count'], search)
  // A record is `name\0count`, so records sort by name.
  const records = found.text.match(/[^\0]+\0\d+\r?\n/gy) ?? []
  const nameOf = (record: string): string => record.slice(0, record.indexOf('\0'))
  const amountOf = (record: string): number => Number(record.slice(record.indexOf('\0') + 1))
  const counts = records.filter((record) => search.mayRead(nameOf(record))).sort()
  const numMatches = counts.reduce((sum, record) => sum + amountOf(record), 0)
  const { items, notes, applied } = paged(counts, search, found)
  const lines = items.map((record) => `${listing.shown(nameOf(record))}:${amountOf(record)}`)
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
  const { context, folder, listing, input, offset, limit } = search
  const wanted = offset + limit + 1
  const flags = [...matchFlags(input), ...lineFlags(input, search.target === '.'), `--max-count=${wanted}`, '--']
  let lines: string[] = []
  let caveat: string | undefined
  gathering: for await (const { files, ...found } of filesInOrder(search)) {
    caveat ??= found.caveat
    for (let next = 0; next < files.length; next += FILES_PER_RUN) {
      const batch = files.slice(next, next + FILES_PER_RUN).filter(search.mayRead)
      if (batch.length === 0) continue
      // A file named `-` would be taken for standard input.
      const names = batch.map((name) => listing.shown(name).replace(/^-$/, './-'))
      const more = await ripgrep(
        [...flags, ...names],
        names.every(isAbsolute) ? folder : context.workspace.cwd,
        context,
      )
      lines = lines.concat(more.text.split(/\r?\n/, wanted + 1).slice(0, -1))
      caveat ??= more.caveat
      if (lines.length >= wanted) break gathering
    }
  }
  const { items, notes, applied } = paged(lines, search, { caveat })
  const content = items.join('\n')
  return {
    content: [lines.length ? content : 'No matches found', ...notes].join('\n'),
    details: { mode: 'content', filenames: [], numFiles: 0, content, numLines: items.length, ...applied },
  }
}

/**
 * The files that match, in an order that is the same for every page. ripgrep is quickest in no order, but must then
 * finish before we can sort. So where matches abound, a short sorted search comes first, and mostly fills the page.
 */
async function* filesInOrder(search: Search): AsyncGenerator<{ files: string[]; caveat?: string }> {
  const list = (maxBytes?: number, ...flags: string[]): Promise<Found> =>
    scan(['--files-with-matches', ...flags], search, maxBytes)
  let found = await list(MANY_NAMES_BYTES)
  const first = new Set(found.isFull ? namesIn(await list(FIRST_NAMES_BYTES, '--sort=path')) : [])
  yield { files: [...first] }
  if (found.isFull) found = await list()
  yield {
    files: namesIn(found)
      .filter((name) => !first.has(name))
      .sort(),
    caveat: found.caveat,
  }
}

function scan(mode: string[], { input, context, folder, target }: Search, maxBytes?: number): Promise<Found> {
  return ripgrep(
    [...mode, '--null', '--with-filename', '--hidden', ...filterFlags(input), ...matchFlags(input), target],
    folder,
    context,
    maxBytes,
  )
}

function paged<Item>(
  all: readonly Item[],
  { offset, limit }: Search,
  { caveat }: Pick<Found, 'caveat'>,
): { items: Item[]; notes: string[]; applied: { appliedLimit?: number; appliedOffset?: number } } {
  const hasMore = all.length > offset + limit
  const notes = caveat ? [caveat] : []
  if (hasMore) notes.push(`[There is more. Narrow the search, or go on with offset ${offset + limit}.]`)
  if (all.length > 0 && all.length <= offset) notes.push(`[Offset ${offset} is past the last result.]`)
  const applied = { appliedLimit: hasMore ? limit : undefined, appliedOffset: offset || undefined }
  return { items: all.slice(offset, offset + limit), notes, applied }
}
