import { isCancel } from '../keys.ts'
import { paragraph } from '../layout.ts'
import type { Dialogs } from './dialogs.ts'
import { Frame } from './frame.ts'

/** Keeps the keys while slow work runs, so that Esc can cancel it. `report` replaces the text under the title. */
export async function whileWorking<T>(
  dialogs: Dialogs,
  title: string,
  work: (signal: AbortSignal, report: (text: string) => void) => Promise<T>,
): Promise<T> {
  const stop = new AbortController()
  const frame = new Frame({ title })

  const remove = dialogs.standBy({
    rows: (width, height) => frame.rows(paragraph(dialogs.progress, width - 4), 'esc cancel', width, height),
    handleKey: (key) => isCancel(key) && stop.abort(new Error('Cancelled.')),
  })
  try {
    return await work(stop.signal, (text) => dialogs.report(text))
  } finally {
    remove()
  }
}
