import { hang, wrap } from '../layout.ts'
import { highlighted, markdownRows } from '../markdown/lazy.ts'
import { type Piece, piecesOf } from '../markdown/pieces.ts'
import type { Entry } from '../transcript.ts'

export function answerEntries(markdown: string): Entry[] {
  return piecesOf(markdown).map(answerEntry)
}

export function answerEntry({ text, code, isFirst, joins }: Piece): Entry {
  return {
    spacing: joins ? 'joined' : undefined,
    rows(width) {
      const rows = code
        ? highlighted(text, code.language, code.before).flatMap((line) => hang('  ', wrap(line, width - 4)))
        : markdownRows(text, width - 2)
      return hang(isFirst ? '● ' : '  ', rows)
    },
  }
}
