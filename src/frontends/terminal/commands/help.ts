import { reportEntry } from '../entries/notice.ts'
import { keyHelpRows } from '../input/key-help.ts'
import { columns, oneLine } from '../layout.ts'
import { bold, dim } from '../style.ts'
import type { Chat } from '../ui.ts'
import { allCommands } from './registry.ts'

export function run({ session, transcript }: Chat): void {
  const table = allCommands(session.runtime)
    .filter(({ origin, name }) => !origin && !name.startsWith('mcp__'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, description }) => [`/${name}`, dim(oneLine(description))])
  transcript.add(
    reportEntry((width) => [
      bold('Commands'),
      ...columns(table, width),
      dim('/skills lists the others, such as /init.'),
      '',
      bold('Keys'),
      ...keyHelpRows(width),
    ]),
  )
}
