// Tells the model why its text was not found, so that the next try succeeds without another Read.
import { distance } from 'fastest-levenshtein'
import { clip } from '../../base/text.ts'
import { numberLines } from '../read.ts'

const MAX_SHOWN_LINES = 40
const MAX_LINE_CHARS = 400
/** A line as common as a closing brace says nothing about where the text is. */
const MAX_OCCURRENCES = 50
const MAX_COMPARED_CHARS = 128
const MIN_SIMILARITY = 0.5

export function explainMiss(text: string, wanted: string): string {
  const lines = text.split('\n')
  const wantedLines = wanted.replace(/\r?\n$/, '').split('\n')
  const squeezed = lines.map(squeeze)
  const wantedSqueezed = wantedLines.map(squeeze)
  const start = byEqualLines(squeezed, wantedSqueezed) ?? bySimilarLine(squeezed, wantedSqueezed)
  if (start === undefined) return 'Nothing in the file is close to it. Read the file again.'

  const near = lines.slice(start, start + wantedLines.length)
  const firstDifference = near.findIndex((line, index) => line !== wantedLines[index])
  const skipped = near.length > MAX_SHOWN_LINES ? Math.max(0, firstDifference - 3) : 0
  const shown = near.slice(skipped, skipped + MAX_SHOWN_LINES).map((line) => clip(line, MAX_LINE_CHARS))
  return `The nearest text${causeOf(near.join('\n'), wanted)}:\n${numberLines(shown, start + skipped + 1)}`
}

function causeOf(near: string, wanted: string): string {
  if (near.includes('\uFFFD')) return ' holds bytes that are not UTF-8, shown as \uFFFD. Match the text beside them'
  return squeeze(near).includes(squeeze(wanted)) ? ' differs only in white space' : ' is'
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '')
}

/** Each wanted line that is in the file votes for where the text would start. */
function byEqualLines(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const places = new Map(wanted.map((line) => [line, [] as number[]]))
  for (const [index, line] of lines.entries()) places.get(line)?.push(index)
  const votes = new Map<number, number>()
  let best: { start: number; weight: number } | undefined
  for (const [offset, line] of wanted.entries()) {
    const found = places.get(line) ?? []
    if (line === '' || found.length > MAX_OCCURRENCES) continue
    for (const index of found) {
      const start = Math.max(0, index - offset)
      const weight = (votes.get(start) ?? 0) + line.length
      votes.set(start, weight)
      if (!best || weight > best.weight) best = { start, weight }
    }
  }
  return best && best.weight * 4 >= wanted.join('').length ? best.start : undefined
}

function bySimilarLine(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const longest = wanted.reduce((best, line) => (line.length > best.length ? line : best))
  const probe = longest.slice(0, MAX_COMPARED_CHARS)
  let best = { index: -1, score: MIN_SIMILARITY }
  for (const [index, line] of lines.entries()) {
    const candidate = line.slice(0, MAX_COMPARED_CHARS)
    const score = line.includes(probe) ? 1 : 1 - distance(probe, candidate) / Math.max(probe.length, candidate.length)
    if (score > best.score) best = { index, score }
    if (score === 1) break
  }
  return best.index === -1 || probe === '' ? undefined : Math.max(0, best.index - wanted.indexOf(longest))
}
