// PreToolUse on Bash: refuses commands that destroy what cannot be made again.
import { existsSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { event, object, projectDir } from './lib/hook.mjs'
import { commandsIn } from './lib/shell.mjs'

const DESTRUCTIVE_SQL = /\b(drop\s+(table|database|schema)|truncate\s+\w)/i
const line = event.tool_input.command

const has = (args, letter, name) => args.some((arg) => arg === name || new RegExp(`^-[a-z]*${letter}`, 'i').test(arg))

/** On macOS a folder has many names: /tmp/App is /private/tmp/app. */
const real = (path) => (existsSync(path) ? realpathSync.native(path) : join(real(dirname(path)), basename(path)))

function isDisposable(target, cwd) {
  if (/^~|\$/.test(target) || (!cwd && !target.startsWith('/'))) return false
  const path = real(resolve(cwd ?? '/', target)).replace(/\/\.?\*$/, '')
  const holdsProject = `${real(projectDir)}/`.startsWith(`${path}/`)
  const isBelow = (folder) => path.startsWith(`${folder}/`)
  return !holdsProject && !/\/\.git(\/|$)/i.test(path) && [projectDir, tmpdir(), '/tmp'].map(real).some(isBelow)
}

function gitDanger(all) {
  const start = all.findIndex((arg, index) => !arg.startsWith('-') && !/^-[cC]$/.test(all[index - 1] ?? ''))
  const [action, ...args] = all.slice(start)
  if (action === 'push' && (has(args, 'f', '--force') || args.some((arg) => arg.startsWith('+') || arg === '--mirror')))
    return 'a forced push can erase the commits of others. Use --force-with-lease'
  if (action === 'reset' && args.includes('--hard')) return 'a hard reset discards uncommitted work. Stash it instead'
  if (action === 'clean' && has(args, 'f', '--force') && !has(args, 'n', '--dry-run'))
    return 'git clean deletes files of which there is no copy'
  const onlyUnstages = args.includes('--staged') && !has(args, 'W', '--worktree')
  if (/^(checkout|restore)$/.test(action) && args.includes('.') && !onlyUnstages)
    return 'this discards every uncommitted change. Stash them instead'
}

function dangerOf({ program, args }, cwd) {
  if (program === 'git') return gitDanger(args)
  if (program === 'sudo' || program === 'doas') return 'commands run as root are for the user to type'
  if (program.startsWith('mkfs') || (program === 'dd' && args.some((arg) => /^of=\/dev\/(?!null|std)/.test(arg))))
    return 'this overwrites a device'
  if (/^(psql|mysql|mariadb|sqlite3)$/.test(program) && DESTRUCTIVE_SQL.test(line)) return 'this erases stored data'
  const targets = program === 'rm' && has(args, 'r', '--recursive') ? args.filter((arg) => !arg.startsWith('-')) : []
  const precious = targets.find((target) => !isDisposable(target, cwd))
  if (precious) return `rm -r ${precious} is not plainly a folder inside the project. Name one by its path`
}

/** `undefined` after a `cd` to a place that cannot be told. */
let cwd = event.cwd
for (const command of commandsIn(line)) {
  const danger = dangerOf(command, cwd)
  if (danger) object(`Blocked: ${danger}.`)
  const [folder = '~'] = command.args
  if (command.program === 'cd') cwd = cwd && !/^[~-]|\$/.test(folder) ? resolve(cwd, folder) : undefined
}
