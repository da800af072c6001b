import { parsePatch } from 'diff'
import { page } from '../dialogs/pager.ts'
import { diffRows, diffSize } from '../entries/diff.ts'
import { oneLine, wrap } from '../layout.ts'
import { bold, dim } from '../style.ts'
import type { Chat } from '../ui.ts'

export async function run({ session, dialogs }: Chat): Promise<string | undefined> {
  const patch = await (await session.checkpoints()).diff()
  if (!patch.trim()) return 'The agent has changed no file in this conversation.'
  const files = parsePatch(patch)
  await page(dialogs, 'Changes', (width) =>
    files.flatMap(({ oldFileName, newFileName, hunks }) => {
      const name = (newFileName === '/dev/null' ? oldFileName : newFileName)?.replace(/^[ab]\//, '') ?? ''
      const size = hunks.length > 0 ? diffSize(hunks) : 'no lines to show'
      return [...wrap(`${bold(oneLine(name))} ${dim(size)}`, width), ...diffRows(hunks, name, width), '']
    }),
  )
  return undefined
}
