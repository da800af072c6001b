import { visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'
import { band, hang, paragraph } from '../layout.ts'
import { accent, bold, dim, tint } from '../style.ts'
import type { Entry } from '../transcript.ts'

const MAX_LINES = 12
const MAX_CHARACTERS = 1500

export function promptEntry(text: string): Entry {
  const start = text.slice(0, MAX_CHARACTERS).split('\n', MAX_LINES).join('\n')
  const rest = start === text ? [] : [dim(`… ${text.length - start.length} more characters (ctrl+o)`)]
  return {
    rows(width, isExpanded) {
      const shown = isExpanded ? paragraph(text, width - 3, bold) : [...paragraph(start, width - 3, bold), ...rest]
      const rows = hang(accent('> '), shown)
      return band(rows, tint('prompt'), 1 + rows.reduce((most, row) => Math.max(most, visibleWidth(row)), 0))
    },
  }
}
