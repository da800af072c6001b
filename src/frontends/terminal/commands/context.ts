import { type ContextUsage, contextUsage } from '../../../engine/context/usage.ts'
import type { Places } from '../../../setup/types.ts'
import { reportEntry } from '../entries/notice.ts'
import { shortNumber, shortPath } from '../format.ts'
import { columns, dotted, paragraph } from '../layout.ts'
import { blue, cyan, dim, green, magenta, type Paint, plain, red, yellow } from '../style.ts'
import type { Chat } from '../ui.ts'

/** Neighbours differ in texture too, for a terminal without colour. */
const SWATCHES = [cyan, magenta, green, yellow, blue, red, plain].map(
  (paint, index): ((cells: number) => string) =>
    (cells) =>
      (paint as Paint)((index % 2 ? '▓' : '█').repeat(cells)),
)
const PARTS_SHOWN = 3

export async function run({ session, transcript }: Chat, args: string): Promise<void> {
  const { main, setup } = session.runtime
  const usage = await contextUsage(main)
  const limit = args === 'all' ? Number.POSITIVE_INFINITY : PARTS_SHOWN
  const { totalTokens, window, compactsAt } = usage
  const headline = dotted(
    `${shortNumber(totalTokens)} of ${shortNumber(window)} tokens (${Math.round((100 * totalTokens) / window)}%)`,
    compactsAt <= window && `compacts at ${shortNumber(compactsAt)}`,
  )
  transcript.add(
    reportEntry((width) => [
      ...paragraph(headline, width),
      bar(usage, width - 2),
      '',
      ...columns(legend(usage, limit, setup.places), width),
    ]),
  )
}

function swatch(index: number, cells: number): string {
  return SWATCHES[index % SWATCHES.length]?.(cells) ?? ''
}

function bar({ sources, window }: ContextUsage, width: number): string {
  let free = width
  const used = sources.map(({ tokens }, index) => {
    const cells = Math.min(free, Math.max(1, Math.round((width * tokens) / window)))
    free -= cells
    return swatch(index, cells)
  })
  return used.join('') + dim('░'.repeat(free))
}

function legend({ sources }: ContextUsage, limit: number, places: Places): string[][] {
  return sources.map(({ name, tokens, parts }, index) => {
    const largest = parts.slice(0, limit).map((part) => `${shortPath(part.name, places)} ${shortNumber(part.tokens)}`)
    const others = parts.length > limit && `${parts.length - limit} more`
    return [`${swatch(index, 1)} ${name}`, shortNumber(tokens).padStart(5), dim(dotted(...largest, others))]
  })
}
