import { hang, oneLine, paragraph, shorten } from '../layout.ts'
import { dim, italic } from '../style.ts'
import type { Entry } from '../transcript.ts'

const MARK = dim('∴ ')
const LIVE_ROWS = 3
const LIVE_CHARACTERS = 2000

const faint = (text: string): string => dim(italic(text))

export function thinkingEntry(text: string): Entry {
  return {
    rows: (width, isExpanded) =>
      hang(
        MARK,
        isExpanded
          ? paragraph(text.trim(), width - 2, faint)
          : [shorten(faint(oneLine(text.slice(0, 2 * width))), width - 2)],
      ),
  }
}

export function liveThinking(text: string): Entry {
  const start = Math.max(0, text.lastIndexOf('\n', text.length - LIVE_CHARACTERS))
  return {
    rows: (width) =>
      hang(
        MARK,
        paragraph(text.slice(start), width - 2, faint)
          .filter(Boolean)
          .slice(-LIVE_ROWS),
      ),
  }
}
