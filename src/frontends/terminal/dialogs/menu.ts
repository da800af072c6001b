import { Input } from '@earendil-works/pi-tui/dist/components/input.js'
import { decodePrintableKey } from '@earendil-works/pi-tui/dist/keys.js'
import { visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'
import { isCancel, isKey } from '../keys.ts'
import { clean, dotted, hang, oneLine, pad, shorten, wrap } from '../layout.ts'
import { accent, dim, plain } from '../style.ts'
import { type Dialog, type Dialogs, TYPING_PAUSE_MS } from './dialogs.ts'
import { Frame, type Framed } from './frame.ts'

export interface Choice<T> {
  label: string
  detail?: string
  value: T
}

export interface Menu<T> extends Framed {
  choices: readonly Choice<T>[]
  /** For a list of any length: typing narrows it, and each choice keeps to one row. */
  isSearchable?: boolean
  selected?: number
  picksWithSpace?: boolean
  /** What Esc does, if not `cancel`. */
  escape?: string
}

const MAX_LISTED = 10

export function choose<T>(dialogs: Dialogs, menu: Menu<T>): Promise<T | undefined> {
  return dialogs.show<T>((close) => new MenuDialog(menu, close), menu.signal)
}

export async function confirm(dialogs: Dialogs, question: Framed, yes = 'Yes', no = 'No'): Promise<boolean> {
  const choices = [
    { label: yes, value: true },
    { label: no, value: false },
  ]
  return (await choose(dialogs, { ...question, choices })) ?? false
}

class MenuDialog<T> implements Dialog {
  private readonly frame: Frame
  private readonly search?: Input
  private matches: readonly Choice<T>[]
  private selected: number
  private strayLetterAt = 0

  constructor(
    private readonly menu: Menu<T>,
    private readonly close: (answer?: T) => void,
  ) {
    this.frame = new Frame(menu)
    this.matches = menu.choices
    this.selected = Math.max(0, menu.selected ?? 0)
    if (!menu.isSearchable) return
    this.search = new Input({ prompt: dim('/ '), placeholder: 'type to search', placeholderStyle: dim })
    this.search.focused = true
  }

  handleKey(key: string): void {
    const { length } = this.matches
    if (this.frame.scroll(key)) return
    if (isCancel(key)) this.close()
    else if (isKey(key, 'enter') || (this.menu.picksWithSpace && isKey(key, 'space'))) this.pick(this.selected)
    else if (isKey(key, 'up', 'ctrl+p')) this.selected = (this.selected + length - 1) % length || 0
    else if (isKey(key, 'down', 'ctrl+n', 'ctrl+r')) this.selected = (this.selected + 1) % length || 0
    else if (this.search) this.narrow(this.search, key)
    else this.type(decodePrintableKey(key) ?? key)
  }

  rows(width: number, height: number): string[] {
    const room = width - 4
    const controls = this.search
      ? [...this.search.render(room), ...this.listRows(room, Math.max(1, Math.min(MAX_LISTED, height - 10)))]
      : this.matches.flatMap((choice, index) => this.numberedRows(choice, index, room))
    const keys = dotted('↑↓ move', 'enter choose', `esc ${this.menu.escape ?? 'cancel'}`)
    return this.frame.rows(controls, keys, width, height)
  }

  private type(character: string): void {
    if (/^\d$/.test(character)) this.pick(Number(character) - 1)
    else if (/^\p{L}$/u.test(character)) this.strayLetterAt = Date.now()
  }

  /** Someone who is typing words has not seen the menu open, so their digits and their Enter are no answer. */
  private pick(index: number): void {
    const choice = this.matches[index]
    if (choice && Date.now() - this.strayLetterAt > TYPING_PAUSE_MS) this.close(choice.value)
  }

  private narrow(search: Input, key: string): void {
    search.handleInput(key)
    const words = search.getValue().toLowerCase().split(' ')
    const fits = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word))
    const byLabel = this.menu.choices.filter(({ label }) => fits(label))
    const byDetail = this.menu.choices.filter(({ label, detail = '' }) => !fits(label) && fits(`${label} ${detail}`))
    this.matches = [...byLabel, ...byDetail]
    this.selected = 0
  }

  private numberedRows({ label, detail }: Choice<T>, index: number, width: number): string[] {
    const isSelected = index === this.selected
    const paint = isSelected ? accent : plain
    const mark = `${isSelected ? '›' : ' '} ${index + 1}. `
    const labelWidth = Math.max(...this.matches.map((each) => (each.detail ? visibleWidth(each.label) : 0)))
    const name = paint(clean(label))
    const text = detail ? `${pad(name, labelWidth <= width / 2 ? labelWidth : 0)}  ${dim(clean(detail))}` : name
    return hang(paint(mark), wrap(text, width - mark.length))
  }

  private listRows(width: number, limit: number): string[] {
    const { matches, selected } = this
    if (matches.length === 0) return [dim('  Nothing matches.')]
    const start = Math.max(0, Math.min(selected - Math.floor(limit / 2), matches.length - limit))
    const shown = matches.slice(start, start + limit)
    const labels = shown.map(({ label, detail }) =>
      shorten(oneLine(label.slice(0, 2 * width)), detail ? Math.floor(0.6 * width) : width - 2),
    )
    const labelWidth = Math.max(...labels.map(visibleWidth))
    const rows = shown.map(({ detail = '' }, index) => {
      const label = pad(labels[index] ?? '', labelWidth)
      const lead = start + index === selected ? accent(`› ${label}`) : `  ${label}`
      return detail ? shorten(`${lead}  ${dim(oneLine(detail))}`, width) : lead
    })
    return matches.length > limit ? [...rows, dim(`  ${selected + 1} of ${matches.length}`)] : rows
  }
}
