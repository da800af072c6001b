import { visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'
import { band, firstRows, hang, paragraph } from '../layout.ts'
import { accent, bold, tint } from '../style.ts'
import type { Entry } from '../transcript.ts'

const MAX_ROWS = 12

export function promptEntry(text: string): Entry {
  return {
    rows(width, isExpanded) {
      const all = paragraph(text, width - 3, bold)
      const rows = hang(accent('> '), isExpanded ? all : firstRows(all, MAX_ROWS))
      return band(rows, tint('prompt'), 1 + rows.reduce((most, row) => Math.max(most, visibleWidth(row)), 0))
    },
  }
}
