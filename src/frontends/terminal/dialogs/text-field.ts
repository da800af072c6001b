import { Input } from '@earendil-works/pi-tui/dist/components/input.js'
import { CURSOR_MARKER } from '@earendil-works/pi-tui/dist/tui.js'
import { isCancel, isKey } from '../keys.ts'
import { oneLine } from '../layout.ts'
import { accent, dim } from '../style.ts'
import type { Dialogs } from './dialogs.ts'
import { Frame, type Framed } from './frame.ts'

export interface TextField extends Framed {
  placeholder?: string
  isSecret?: boolean
}

const PROMPT = accent('> ')

/** Resolves to the trimmed text, which may be empty. */
export function askText(dialogs: Dialogs, field: TextField): Promise<string | undefined> {
  const frame = new Frame(field)
  const input = new Input({ prompt: PROMPT, placeholder: oneLine(field.placeholder ?? ''), placeholderStyle: dim })
  input.focused = true
  const masked = (width: number): string =>
    PROMPT + '•'.repeat(Math.min(input.getValue().length, width - 3)) + CURSOR_MARKER
  return dialogs.show<string>(
    (close) => ({
      rows: (width, height) =>
        frame.rows(
          field.isSecret ? [masked(width - 4)] : input.render(width - 4),
          'enter confirm · esc back',
          width,
          height,
        ),
      handleKey(key) {
        if (isCancel(key)) close()
        else if (isKey(key, 'enter')) close(input.getValue().trim())
        else if (!frame.scroll(key)) input.handleInput(key)
      },
    }),
    field.signal,
  )
}
