import { createReadStream, statSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { clip } from '../../../base/text.ts'
import type { Task } from '../../../tools/tasks.ts'
import { choose } from '../dialogs/menu.ts'
import { lastRows } from '../entries/output.ts'
import { ago } from '../format.ts'
import { oneLine } from '../layout.ts'
import type { Chat } from '../ui.ts'

const TAIL_BYTES = 4096
const TAIL_LINES = 10
const MAX_TITLE = 200

export async function run({ session, dialogs }: Chat): Promise<string | undefined> {
  const { tasks } = session.runtime.main
  if (tasks.list().length === 0) return 'Nothing has run in the background.'
  for (;;) {
    const choices = tasks.list().map((task) => ({
      label: task.description,
      detail: `${task.status} · started ${ago(task.startedAt)}`,
      value: task,
    }))
    const task = await choose(dialogs, {
      title: 'Background tasks',
      choices: choices.reverse(),
      isSearchable: true,
      escape: 'close',
    })
    if (!task) return undefined
    const output = await latestOutput(task)
    const stops = await choose(dialogs, {
      title: clip(oneLine(task.description), MAX_TITLE),
      body: (width) => lastRows(output, TAIL_LINES, width),
      choices: [
        { label: 'Back', value: false },
        ...(task.status === 'running' ? [{ label: 'Stop it', value: true }] : []),
      ],
      escape: 'back',
    })
    if (stops) await tasks.stop(task.id)
  }
}

async function latestOutput({ outputFile, summary }: Task): Promise<string> {
  const size = outputFile && statSync(outputFile, { throwIfNoEntry: false })?.size
  if (!outputFile || !size) return summary ?? '(no output yet)'
  return text(createReadStream(outputFile, { start: Math.max(0, size - TAIL_BYTES) }))
}
