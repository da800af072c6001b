import type { Session } from '../../engine/session/session.ts'
import type { Dialogs } from './dialogs/dialogs.ts'
import type { Composer } from './input/composer.ts'
import type { Outbox } from './live/outbox.ts'
import type { Screen } from './screen.ts'
import type { Transcript } from './transcript.ts'

/** The parts of the screen, which are there before the session is. */
export interface Ui {
  screen: Screen
  transcript: Transcript
  dialogs: Dialogs
  composer: Composer
  exit(): void
}

/** What keys and commands work with. */
export interface Chat extends Ui {
  session: Session
  outbox: Outbox
}
