import { firstRows, hang, paragraph } from '../layout.ts'
import { accent, bold } from '../style.ts'
import type { Entry } from '../transcript.ts'

const MAX_ROWS = 12

export function promptEntry(text: string): Entry {
  return {
    rows(width, isExpanded) {
      const rows = paragraph(text, width - 2, bold)
      return hang(accent('> '), isExpanded ? rows : firstRows(rows, MAX_ROWS))
    },
  }
}
