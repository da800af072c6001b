// What every dialog looks like: a title, a body that scrolls if it must, the controls, and the keys.
import { isKey } from '../keys.ts'
import { clean, indent, type Rows, shorten, wrap } from '../layout.ts'
import { accent, bold, dim, yellow } from '../style.ts'

export interface Framed {
  title: string
  body?: Rows
  signal?: AbortSignal
}

export class Frame {
  private top = 0
  private page = 1
  private body?: { width: number; rows: string[] }

  constructor(private readonly content: Framed) {}

  /** Returns whether the key was one that scrolls. */
  scroll(key: string): boolean {
    const direction = isKey(key, 'pageDown', 'ctrl+f') ? 1 : isKey(key, 'pageUp', 'ctrl+b') ? -1 : 0
    this.top += direction * this.page
    return direction !== 0
  }

  rows(controls: readonly string[], keys: string, width: number, height: number): string[] {
    const title = wrap(bold(clean(this.content.title)), width - 4)
    const foot = ['', ...controls, '', dim(shorten(keys, width - 4))]
    const body = this.bodyRows(width - 4, height - title.length - foot.length - 2)
    return [accent('─'.repeat(width)), ...indent([...title, ...(body.length > 0 ? ['', ...body] : []), ...foot])]
  }

  private bodyRows(width: number, room: number): string[] {
    if (this.body?.width !== width) this.body = { width, rows: this.content.body?.(width) ?? [] }
    const { rows } = this.body
    if (rows.length <= Math.max(2, room)) return rows
    this.page = Math.max(1, room - 1)
    this.top = Math.max(0, Math.min(this.top, rows.length - this.page))
    const end = this.top + this.page
    return [
      ...rows.slice(this.top, end),
      yellow(`lines ${this.top + 1}-${end} of ${rows.length} · pgup/pgdn to scroll`),
    ]
  }
}
