import fs from 'node:fs'
import { join } from 'node:path'
import { bash, expect, type World } from '../support/index.ts'

export const ANYTHING = { allow: 'Bash,Edit,Write,Agent' }

export const slowly = (step, pace = 100) => ({ ...step, pace })

/** One turn of the agent, which runs these commands. Removals are spelt so that no guard asks. */
export const turn = (world: World, ...commands: string[]) => {
  world.home({ 'turn.sh': `set -e\n${commands.join('\n')}\n` })
  return world.run([bash(`bash ${world.homePath('turn.sh')}`)], ANYTHING)
}

export const undo = (world: World, ...args: string[]) => world.exec(['undo', '--yes', ...args])

/** Resolves once the latest snapshot holds that text for the file. */
export function untilSaved(world: World, name: string, text: string) {
  const saved = () => world.sh(`git --git-dir ~/.reins/checkpoints/v1/* cat-file blob :${name} 2>&1; true`).trim()
  return expect.poll(saved, { timeout: 30_000, interval: 20 }).toBe(text)
}

/** Every file, link and folder, with its mode and content. */
export function stateOf(folder: string, { withGit = false } = {}): Record<string, string> {
  const state: Record<string, string> = {}
  const visit = (name: string) => {
    const path = join(folder, name)
    const stats = fs.lstatSync(path)
    if (stats.isSymbolicLink()) state[name] = `-> ${fs.readlinkSync(path)}`
    else if (stats.isFile()) state[name] = `${stats.mode.toString(8)} ${fs.readFileSync(path, 'latin1')}`
    else {
      state[name] = 'folder'
      for (const child of fs.readdirSync(path)) if (withGit || child !== '.git') visit(join(name, child))
    }
  }
  visit('.')
  return state
}

export const manyFiles = (length: number, name: (index: number) => string) =>
  Object.fromEntries(Array.from({ length }, (_, index) => [name(index), `${index}\n`]))
