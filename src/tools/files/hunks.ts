// The diff of a change, at a cost that follows the size of the change and not that of the file.
import { structuredPatch } from 'diff'
import type { Hunk } from '../types.ts'
import { commonEnds } from './common-ends.ts'
import { shownText } from './inspect.ts'
import { countLineEnds } from './line-ends.ts'

const CONTEXT_LINES = 3
/** Finding the shortest diff is quadratic in its length. */
const MAX_DIFF_LINES = 1000
const BLOCK_BYTES = 4096
const NEWLINE = 10

export function hunksOf({ before = Buffer.alloc(0), after }: { before?: Buffer; after: Buffer }): Hunk[] {
  const { head, tail } = sharedLines(before, after)
  const oldText = shownText(before.subarray(head, before.length - tail))
  const newText = shownText(after.subarray(head, after.length - tail))
  const patch = structuredPatch('', '', oldText, newText, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MAX_DIFF_LINES,
  })
  const skipped = countLineEnds(before.subarray(0, head)).count
  return (patch?.hunks ?? [oneHunk(linesOf(oldText), linesOf(newText))]).map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + skipped,
    newStart: hunk.newStart + skipped,
  }))
}

/** The bytes at either end that a diff need not look at: whole lines that both share, short of the context. */
function sharedLines(a: Buffer, b: Buffer): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length)
  const block = (bytes: Buffer, start: number): Buffer => bytes.subarray(start, start + BLOCK_BYTES)
  const lastBlock = (bytes: Buffer, tail: number): Buffer => block(bytes, bytes.length - tail - BLOCK_BYTES)
  let head = 0
  let tail = 0
  while (head + BLOCK_BYTES <= shortest && block(a, head).equals(block(b, head))) head += BLOCK_BYTES
  while (head + tail + BLOCK_BYTES <= shortest && lastBlock(a, tail).equals(lastBlock(b, tail))) tail += BLOCK_BYTES
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    head = head > 1 ? a.lastIndexOf(NEWLINE, head - 2) + 1 : 0
    tail = a.length - (a.indexOf(NEWLINE, a.length - tail) + 1 || a.length)
  }
  return { head, tail }
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}

/** Everything from the first line that differs to the last. */
function oneHunk(oldLines: string[], newLines: string[]): Hunk {
  const { head, tail } = commonEnds(oldLines, newLines)
  const removed = oldLines.slice(head, oldLines.length - tail).map((line) => `-${line}`)
  const added = newLines.slice(head, newLines.length - tail).map((line) => `+${line}`)
  const start = head + 1
  return {
    oldStart: start,
    oldLines: removed.length,
    newStart: start,
    newLines: added.length,
    lines: removed.concat(added),
  }
}
