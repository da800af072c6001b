// `/memory` opens a CLAUDE.md in the user's editor, and `#` adds one line to it.

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isInside, realPath } from '../../../base/paths.ts'
import { keepOutOfGit } from '../../../setup/settings/save.ts'
import { choose } from '../dialogs/menu.ts'
import { noticeEntry } from '../entries/notice.ts'
import { shortPath } from '../format.ts'
import { editFile } from '../input/external-editor.ts'
import type { Chat } from '../ui.ts'

const PERSONAL_FILE = 'CLAUDE.local.md'

export async function run(chat: Chat): Promise<string | undefined> {
  const file = await chooseFile(chat, 'Edit which memory?')
  if (!file) return undefined
  await editFile(chat.screen, file)
  return `${shortPath(file, chat.session.runtime.setup.places)} is read again after /clear or /compact.`
}

export async function saveMemory(chat: Chat, line: string): Promise<void> {
  const { session, transcript, composer } = chat
  const file = await chooseFile(chat, 'Remember this where?')
  if (!file) {
    composer.text = `# ${line}`
    return
  }
  const text = existsSync(file) ? readFileSync(file, 'utf8') : ''
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  appendFileSync(file, `${text === '' || text.endsWith('\n') ? '' : newline}- ${line}${newline}`)
  session.runtime.main.inbox.add({ text: `The user added this instruction to ${file}:\n${line}` })
  transcript.add(noticeEntry('result', `Saved to ${shortPath(file, session.runtime.setup.places)}.`))
}

async function chooseFile({ session, dialogs }: Chat, title: string): Promise<string | undefined> {
  const { places } = session.runtime.setup
  const { projectRoot, claudeDir } = places
  // A new CLAUDE.md would hide the AGENTS.md that the project is using.
  const shared = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'].find((name) => existsSync(join(projectRoot, name)))
  const choices = [
    { label: 'This project, for the team', path: join(projectRoot, shared ?? 'CLAUDE.md') },
    { label: 'This project, for you alone', path: join(projectRoot, PERSONAL_FILE) },
    { label: 'All your projects', path: join(claudeDir, 'CLAUDE.md') },
  ].map(({ label, path }) => {
    const target = realPath(path)
    const leadsAway = !isInside(realPath(dirname(path)), target)
    return {
      label,
      detail: shortPath(path, places) + (leadsAway ? `, a link to ${shortPath(target, places)}` : ''),
      value: path,
    }
  })
  const file = await choose(dialogs, { title, choices })
  if (file?.endsWith(PERSONAL_FILE)) keepOutOfGit(places, `**/${PERSONAL_FILE}`)
  if (file) mkdirSync(dirname(file), { recursive: true })
  return file
}
