import { Input } from '@earendil-works/pi-tui/dist/components/input.js'
import type { KeyId } from '@earendil-works/pi-tui/dist/keys.js'
import { isCancel, isKey } from '../keys.ts'
import { clean, oneLine, type Rows, spread } from '../layout.ts'
import { dim, inverse } from '../style.ts'
import type { Dialog, Dialogs } from './dialogs.ts'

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
  await dialogs.show((close) => new Pager(title, content, from === 'end' ? Number.MAX_SAFE_INTEGER : 0, close))
}

class Pager implements Dialog {
  readonly isFullScreen = true
  private laidOut = { width: 0, rows: [] as string[] }
  private room = 1
  /** Open while a search is being typed. */
  private field?: Input
  private search?: { text: string; hits: number[]; at: number }

  constructor(
    private readonly title: string,
    private readonly content: Rows,
    private top: number,
    private readonly close: () => void,
  ) {}

  rows(width: number, height: number): string[] {
    if (this.laidOut.width !== width) {
      this.laidOut = { width, rows: this.content(width) }
      this.search = undefined
    }
    const { rows } = this.laidOut
    this.room = height - 1
    this.top = Math.max(0, Math.min(this.top, rows.length - this.room))
    const hit = this.search?.hits[this.search.at]
    const shown = Array.from({ length: this.room }, (_, index) => {
      const row = rows[this.top + index] ?? ''
      return this.top + index === hit ? inverse(clean(row)) : row
    })
    return [...shown, ...(this.field?.render(width) ?? [this.bar(width)])]
  }

  handleKey(key: string): void {
    if (this.field) this.typeSearch(this.field, key)
    else if (isCancel(key) || isKey(key, 'q', 'ctrl+o')) this.close()
    else if (isKey(key, '/')) this.field = Object.assign(new Input({ prompt: '/' }), { focused: true })
    else if (isKey(key, 'n', 'shift+n')) this.step(isKey(key, 'n') ? 1 : -1)
    else this.top += MOVES.find(([keys]) => isKey(key, ...keys))?.[1](this.room) ?? 0
  }

  private typeSearch(field: Input, key: string): void {
    if (isKey(key, 'enter')) this.find(field.getValue())
    if (isCancel(key) || isKey(key, 'enter')) this.field = undefined
    else field.handleInput(key)
  }

  /** Goes to the first match from the top of the screen on, or else to the last one before it. */
  private find(text: string): void {
    const wanted = text.toLowerCase()
    const hits = this.laidOut.rows.flatMap((row, index) => (clean(row).toLowerCase().includes(wanted) ? index : []))
    this.search = text ? { text, hits, at: hits.findIndex((row) => row >= this.top) } : undefined
    this.step(0)
  }

  private step(by: number): void {
    const { search } = this
    if (!search?.hits.length) return
    search.at = (search.at + by + search.hits.length) % search.hits.length
    this.top = (search.hits[search.at] ?? 0) - Math.floor(this.room / 2)
  }

  private bar(width: number): string {
    const { length } = this.laidOut.rows
    const place = dim(`${Math.min(this.top + this.room, length)} of ${length}`)
    return spread(`${inverse(` ${this.title} `)} ${dim(`${this.hint()} · esc close`)}`, place, width)
  }

  private hint(): string {
    if (!this.search) return '↑↓ pgup pgdn scroll · / search'
    const { text, hits, at } = this.search
    return hits.length > 0 ? `match ${at + 1} of ${hits.length} · n next · N previous` : `no "${oneLine(text)}" here`
  }
}
