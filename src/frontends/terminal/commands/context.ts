import { type ContextUsage, contextUsage } from '../../../engine/context/usage.ts'
import type { Places } from '../../../setup/types.ts'
import { reportEntry } from '../entries/notice.ts'
import { shortNumber, shortPath } from '../format.ts'
import { columns, dotted, paragraph } from '../layout.ts'
import { blue, cyan, dim, green, magenta, plain, red, yellow } from '../style.ts'
import type { Chat } from '../ui.ts'

const PAINTS = [cyan, magenta, green, yellow, blue, red]
const BAR_WIDTH = 56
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
      windowBar(usage, Math.min(width, BAR_WIDTH)),
      '',
      'By source, estimated',
      sourcesBar(usage, Math.min(width, BAR_WIDTH)),
      '',
      ...columns(legend(usage, limit, setup.places), width),
    ]),
  )
}

/** Neighbours differ in texture too, for a terminal without colour. */
function swatch(index: number, cells: number): string {
  return (PAINTS[index % PAINTS.length] ?? plain)((index % 2 ? '▓' : '█').repeat(cells))
}

function windowBar({ totalTokens, window }: ContextUsage, width: number): string {
  const used = Math.min(width, Math.ceil((width * totalTokens) / window))
  return '█'.repeat(used) + dim('░'.repeat(width - used))
}

function sourcesBar({ sources }: ContextUsage, width: number): string {
  const total = sources.reduce((sum, { tokens }) => sum + tokens, 0)
  const spare = Math.max(0, width - sources.length)
  return sources.map(({ tokens }, index) => swatch(index, 1 + Math.floor((spare * tokens) / total))).join('')
}

function legend({ sources }: ContextUsage, limit: number, places: Places): string[][] {
  return sources.map(({ name, tokens, parts }, index) => {
    const largest = parts.slice(0, limit).map((part) => `${shortPath(part.name, places)} ${shortNumber(part.tokens)}`)
    const others = parts.length > limit && `${parts.length - limit} more`
    return [`${swatch(index, 1)} ${name}`, shortNumber(tokens).padStart(5), dim(dotted(...largest, others))]
  })
}
