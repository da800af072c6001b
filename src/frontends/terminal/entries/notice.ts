import { hang, indent, paragraph, type Rows } from '../layout.ts'
import { dim, plain, red, yellow } from '../style.ts'
import type { Entry } from '../transcript.ts'

const LOOKS = {
  result: { mark: '  ', paint: plain },
  info: { mark: '  ', paint: dim },
  warning: { mark: '! ', paint: yellow },
  error: { mark: '× ', paint: red },
}

export function noticeEntry(level: keyof typeof LOOKS, text: string): Entry {
  const { mark, paint } = LOOKS[level]
  return { rows: (width) => hang(paint(mark), paragraph(text, width - 2, paint)) }
}

/** What a command has to show. */
export function reportEntry(rows: Rows): Entry {
  return { rows: (width) => indent(rows(width - 2)) }
}
