import { writeFileSync } from 'node:fs'
import { codeOf, UserError } from '../../../base/errors.ts'
import { absolutePath } from '../../../base/paths.ts'
import { printable } from '../../../base/text.ts'
import { shortPath } from '../format.ts'
import type { Chat } from '../ui.ts'

const WIDTH = 120

export function run({ session, transcript }: Chat, name: string): string {
  const { places } = session.runtime.setup
  const stamp = new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-')
  const path = absolutePath(name || `conversation-${stamp}.txt`, places.launchDir, places.home)
  try {
    writeFileSync(path, `${printable(transcript.expanded(WIDTH).join('\n'))}\n`, { flag: 'wx' })
  } catch (error) {
    throw codeOf(error) === 'EEXIST'
      ? new UserError(`${shortPath(path, places)} is already there. Give another name.`)
      : error
  }
  return `Saved to ${shortPath(path, places)}.`
}
