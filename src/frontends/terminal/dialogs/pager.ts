import type { KeyId } from '@earendil-works/pi-tui/dist/keys.js'
import { type Rows, spread } from '../layout.ts'
import { dim, inverse } from '../style.ts'
import type { Dialogs } from './dialogs.ts'
import { isCancel, isKey } from './frame.ts'

const MOVES: [keys: KeyId[], distance: (page: number) => number][] = [
  [['up', 'k'], () => -1],
  [['down', 'j', 'enter'], () => 1],
  [['pageUp', 'b', 'ctrl+b'], (page) => -page],
  [['pageDown', 'space', 'ctrl+f'], (page) => page],
  [['home', 'g'], () => -Number.MAX_SAFE_INTEGER],
  [['end', 'shift+g'], () => Number.MAX_SAFE_INTEGER],
]

/** Shows text of any length on a screen of its own. */
export async function page(
  dialogs: Dialogs,
  title: string,
  content: Rows,
  from: 'start' | 'end' = 'start',
): Promise<void> {
  let laidOut = { width: 0, rows: [] as string[] }
  let top = from === 'end' ? Number.MAX_SAFE_INTEGER : 0
  let room = 1
  await dialogs.show((close) => ({
    isFullScreen: true,
    rows(width, height) {
      if (laidOut.width !== width) laidOut = { width, rows: content(width) }
      const { rows } = laidOut
      room = height - 1
      top = Math.max(0, Math.min(top, rows.length - room))
      const place = dim(`${Math.min(top + room, rows.length)} of ${rows.length}`)
      const bar = spread(`${inverse(` ${title} `)} ${dim('↑↓ pgup pgdn scroll · esc close')}`, place, width)
      return [...Array.from({ length: room }, (_, index) => rows[top + index] ?? ''), bar]
    },
    handleKey(key) {
      if (isCancel(key) || isKey(key, 'q', 'ctrl+o')) close()
      top += MOVES.find(([keys]) => isKey(key, ...keys))?.[1](room) ?? 0
    },
  }))
}
