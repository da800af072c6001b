import type { EngineEvent } from '../../../engine/events.ts'

const BAR_WIDTH = 24

export function describeDownload({ label, doneBytes, totalBytes }: Extract<EngineEvent, { type: 'download' }>): string {
  if (totalBytes === 0) return `Fetching ${label}…`
  const bar = '█'.repeat(Math.round((BAR_WIDTH * doneBytes) / totalBytes)).padEnd(BAR_WIDTH, '░')
  const [done, total] = [doneBytes, totalBytes].map((bytes) => Math.round(bytes / 1e6))
  return `Fetching ${label}…\n${bar} ${done} of ${total} MB`
}
