// Finds and runs the tools that a project already has. Nothing is ever downloaded.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const MAX_REPORT = 4000

/** The nearest such file in the folder or above it, within the repository. */
export function nearest(folder, name) {
  if (existsSync(join(folder, name))) return join(folder, name)
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder
  return isTop ? undefined : nearest(dirname(folder), name)
}

export function textOf(path) {
  return path ? readFileSync(path, 'utf8') : ''
}

export function run([program, ...args], cwd, input) {
  const env = { ...process.env, CI: '1', NO_COLOR: '1' }
  return spawnSync(program, args, { cwd, env, input, encoding: 'utf8', maxBuffer: 64 * 1024 * 1024 })
}

/** What a failing check printed. `undefined` if it passes, or if its program is not installed. */
export function failureOf(command, cwd) {
  const { status, error, stdout, stderr } = run(command, cwd)
  if (status === 0 || error?.code === 'ENOENT') return undefined
  const output = `${stdout ?? error.message}${stderr ?? ''}`.trim()
  const half = MAX_REPORT / 2
  const report = output.length > MAX_REPORT ? `${output.slice(0, half)}\n…\n${output.slice(-half)}` : output
  return `\`${command.join(' ')}\` failed:\n${report}`
}
