// What has been said and done. An entry is printed once; it is kept only for the viewer, a redraw and an export.
import type { Screen } from './screen.ts'

export interface Entry {
  rows(width: number, isExpanded: boolean): string[]
  /** `joined` carries on the entry before it. `listed` ones stand together while each is a single row. */
  spacing?: 'joined' | 'listed'
}

/** Lays entries out one after another, with blank rows where they belong. */
class Flow {
  constructor(public isInList = false) {}

  next(entry: Entry, width: number, isExpanded = false): string[] {
    const rows = entry.rows(width, isExpanded)
    if (rows.length === 0) return rows
    const isListed = entry.spacing === 'listed' && rows.length === 1
    const isTight = entry.spacing === 'joined' || (isListed && this.isInList)
    this.isInList = isListed
    return isTight ? rows : ['', ...rows]
  }
}

export class Transcript {
  private entries: Entry[] = []
  private earlier = (): Entry[] => []
  private readonly flow = new Flow()

  constructor(private readonly screen: Screen) {}

  add(entry: Entry): void {
    this.entries.push(entry)
    const { isInList } = this.flow
    const at = (width: number): string[] => new Flow(isInList).next(entry, width)
    this.screen.print({ rows: this.flow.next(entry, this.screen.terminal.columns), at })
  }

  /** Forgets its entries. `earlier` gives those that come before the next one, and are never printed. */
  restart(earlier: () => Entry[]): void {
    this.earlier = earlier
    this.entries = []
  }

  /** How unfinished entries would look if they were added now. */
  preview(entries: readonly Entry[], width: number): string[] {
    const flow = new Flow(this.flow.isInList)
    return entries.flatMap((entry) => flow.next(entry, width))
  }

  /** Everything, with nothing left out. */
  expanded(width: number): string[] {
    const flow = new Flow()
    return [...this.earlier(), ...this.entries].flatMap((entry) => flow.next(entry, width, true)).slice(1)
  }

  /** Clears the screen and prints the latest entries again, at the present width. */
  redraw(): void {
    const { columns, rows } = this.screen.terminal
    this.screen.clear()
    const latest = this.entries.slice(-rows)
    const at = (width: number): string[] => this.preview(latest, width).slice(-rows)
    this.screen.print({ rows: at(columns), at })
  }
}
