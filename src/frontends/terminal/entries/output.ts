// What a command has printed, behind a bar.
import { clip } from '../../../base/text.ts'
import { clean, moreLines, paragraph, shorten } from '../layout.ts'
import { dim } from '../style.ts'

const BAR = dim('│ ')

/** The end, where the verdict is. */
export function lastRows(output: string, limit: number, width: number): string[] {
  return linesOf(output)
    .slice(-limit)
    .map((line) => BAR + dim(shorten(clean(clip(lastOverwrite(line), 4 * width)), width - 2)))
}

/** The same, with a count of the lines before. One line is never hidden behind a row that says so. */
export function foldedRows(output: string, limit: number, width: number): string[] {
  const hidden = linesOf(output).length - limit
  return hidden > 1 ? [BAR + moreLines(hidden), ...lastRows(output, limit, width)] : lastRows(output, limit + 1, width)
}

export function allRows(output: string, width: number): string[] {
  return output.trim() ? paragraph(output.trimEnd(), width - 2).map((row) => BAR + row) : []
}

function linesOf(output: string): string[] {
  return output.trim() ? output.replace(/^\n+/, '').trimEnd().split('\n') : []
}

/** A progress bar draws over itself with carriage returns. */
function lastOverwrite(line: string): string {
  return line.trimEnd().split('\r').at(-1) ?? ''
}
