import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { UserError } from '../../../base/errors.ts'
import type { Screen } from '../screen.ts'

/** The editor needs our terminal, so unlike other children it stays in our process group. */
export async function editFile(screen: Screen, path: string): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi'
  const [code] = await screen.release(() =>
    once(spawn('sh', ['-c', `${editor} "$1"`, 'sh', path], { stdio: 'inherit' }), 'exit'),
  )
  if (code !== 0)
    throw new UserError(`The editor (${editor}) ended with exit code ${code}. VISUAL or EDITOR names another.`)
}

export async function editText(screen: Screen, text: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'reins-'))
  const file = join(folder, 'prompt.md')
  try {
    writeFileSync(file, text)
    await editFile(screen, file)
    return readFileSync(file, 'utf8').trimEnd()
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
