import { VERSION } from '../../../base/version.ts'
import { fromHome } from '../format.ts'
import { shorten } from '../layout.ts'
import { accent, bold, dim } from '../style.ts'
import type { Entry } from '../transcript.ts'

export function welcomeEntry(folder: string, home: string | undefined): Entry {
  return {
    rows: (width) => [shorten(`${bold(accent('Reins'))} ${dim(`${VERSION} · ${fromHome(folder, home)}`)}`, width)],
  }
}
