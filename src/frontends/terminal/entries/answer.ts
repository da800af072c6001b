import { clean, hang, paragraph, wrap } from '../layout.ts'
import type { Piece } from '../markdown/pieces.ts'
import type { Entry } from '../transcript.ts'

let renderer: typeof import('../markdown/render.ts') | undefined

/** Until this is done, answers are plain text. It is left for the first prompt, to keep the start quick. */
export async function loadMarkdown(): Promise<void> {
  renderer ??= await import('../markdown/render.ts')
}

function markdownRows(text: string, width: number): string[] {
  return renderer?.renderMarkdown(clean(text), width) ?? paragraph(text, width)
}

/** `language` is a name or a file's extension. `before` is code that came earlier, such as the start of a comment. */
export function highlighted(code: string, language: string, before = ''): string[] {
  const lines = renderer?.highlight(clean(before + code), language) ?? clean(code).split('\n')
  return lines.slice(-code.split('\n').length)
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
