// Everything below the scrollback, top to bottom.
import { keyHelpRows } from '../input/key-help.ts'
import type { Shortcuts } from '../input/shortcuts.ts'
import { indent } from '../layout.ts'
import type { View } from '../screen.ts'
import type { Chat } from '../ui.ts'
import type { Activity } from './activity.ts'
import type { Feed } from './feed.ts'
import { footerRow } from './footer.ts'
import { openTodoRows, taskRows } from './progress.ts'
import type { StatusLine } from './status-line.ts'

interface Parts {
  feed: Feed
  activity: Activity
  statusLine: StatusLine
  shortcuts: Shortcuts
}

export function chatView(
  { session, dialogs, composer, outbox }: Chat,
  { feed, activity, statusLine, shortcuts }: Parts,
): View {
  return (width, height) => {
    if (dialogs.current) return [...feed.rows(width, false), '', ...dialogs.current.rows(width, height)]
    const status = session.status()
    const work = [
      ...activity.rows(width),
      ...(shortcuts.showsTodos ? openTodoRows(status, width) : []),
      ...taskRows(status, width),
      ...outbox.rows(width),
    ]
    const own = statusLine.rows(width)
    const footer = shortcuts.showsHelp
      ? indent(keyHelpRows(width - 2))
      : [...own, footerRow(status, shortcuts.hint, own.length === 0, width)]
    return [
      ...feed.rows(width, true),
      '',
      ...work,
      ...(work.length > 0 ? [''] : []),
      ...composer.rows(width),
      ...(composer.isCompleting ? [] : footer),
    ]
  }
}
