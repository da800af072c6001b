// Draws a terminal emulator's screen as SVG. Each character is placed on the grid, so any monospaced font will do.
import type { IBufferCell, IBufferLine, Terminal } from '@xterm/headless'

const CELL = { width: 8.4, height: 18 }
const MARGIN = 18
const FONT = "14px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
export const BACKGROUND = '#16181d'
const FOREGROUND = '#d7dae0'
const PALETTE = ['#3f4451', '#e06c75', '#98c379', '#e5c07b', '#61afef', '#c678dd', '#56b6c2', FOREGROUND]

type Run = { column: number; text: string; style: string }

export function svgOf({ buffer: { active }, cols, rows }: Terminal): string {
  const lines = Array.from({ length: rows }, (_, row) => active.getLine(active.baseY + row)).filter(
    (line) => line !== undefined,
  )
  const hasText = (line: IBufferLine): boolean => line.translateToString().trim() !== ''
  const used = lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1)
  const size = `width="${Math.ceil(cols * CELL.width) + 2 * MARGIN}" height="${used.length * CELL.height + 2 * MARGIN}"`
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} style="font: ${FONT}" fill="${FOREGROUND}">`,
    `<rect ${size} rx="8" fill="${BACKGROUND}"/>`,
    ...used.flatMap((line, row) => tintsOf(line, MARGIN + row * CELL.height)),
    ...used.flatMap((line, row) => runsOf(line).map((run) => draw(run, MARGIN + (row + 0.75) * CELL.height))),
    '</svg>\n',
  ].join('\n')
}

function tintsOf(line: IBufferLine, y: number): string[] {
  const colours = Array.from({ length: line.length }, (_, column) => line.getCell(column)?.getBgColor() ?? -1)
  return colours.flatMap((colour, column) => {
    if (colour < 0 || colour === colours[column - 1]) return []
    const cells = [...colours, -1].slice(column).findIndex((each) => each !== colour)
    const place = `x="${(MARGIN + column * CELL.width).toFixed(1)}" y="${y}" width="${(cells * CELL.width).toFixed(1)}"`
    return `<rect ${place} height="${CELL.height}" fill="#${colour.toString(16).padStart(6, '0')}"/>`
  })
}

/** Words, split again where the style changes. */
function runsOf(line: IBufferLine): Run[] {
  const runs: Run[] = []
  for (let column = 0; column < line.length; column++) {
    const cell = line.getCell(column)
    if (!cell?.getChars().trim()) continue
    const last = runs.at(-1)
    const run = { column, text: cell.getChars(), style: styleOf(cell) }
    if (last?.style === run.style && last.column + last.text.length === column) last.text += run.text
    else runs.push(run)
  }
  return runs
}

function styleOf(cell: IBufferCell): string {
  const attributes = [
    cell.isFgPalette() && ` fill="${PALETTE[cell.getFgColor() % PALETTE.length]}"`,
    cell.isDim() && ' opacity=".6"',
    cell.isBold() && ' font-weight="bold"',
    cell.isItalic() && ' font-style="italic"',
    cell.isUnderline() && ' text-decoration="underline"',
  ]
  return attributes.filter(Boolean).join('')
}

function draw({ column, text, style }: Run, y: number): string {
  const [x, length] = [MARGIN + column * CELL.width, text.length * CELL.width].map((value) => value.toFixed(1))
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
  return `<text x="${x}" y="${y}" textLength="${length}"${style}>${escaped}</text>`
}
