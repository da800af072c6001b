// The aliases and functions of the user's start-up file. It is read once, and only a command that uses one pays for them.
// Its variables are left out: they would hand the model's commands the provider keys that we withhold.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { run } from '../../base/process.ts'
import type { ToolContext } from '../types.ts'

interface Definitions {
  names: ReadonlySet<string>
  script: string
}

const BASH = {
  file: '.bashrc',
  names: 'compgen -a -A function',
  script: 'declare -f; shopt -p extglob; alias -p; echo shopt -s expand_aliases',
  /** Completion functions do not parse without it. */
  opening: 'shopt -s extglob\n',
}
const ZSH = {
  file: '.zshrc',
  names: 'print -l ${(k)aliases} ${(k)functions}',
  script: 'functions; alias -L',
  opening: '',
}
const PATIENCE_MS = 5000
const captured = new WeakMap<Env, Promise<Definitions | undefined>>()

/** A script that defines them all, if the command names any. */
export async function definitionsFor(
  command: string,
  shell: string,
  { env, home }: ToolContext,
): Promise<string | undefined> {
  if (!captured.has(env)) captured.set(env, capture(shell, env, home))
  const found = await captured.get(env)
  return found && command.split(/[\s;&|(){}`"]+/).some((word) => found.names.has(word)) ? found.script : undefined
}

async function capture(shell: string, env: Env, home: string): Promise<Definitions | undefined> {
  const { file, names, script, opening } = shell.endsWith('zsh') ? ZSH : BASH
  if (!existsSync(join(home, file))) return undefined
  const listing = `. ./${file} >/dev/null 2>&1; ${names}; printf '\\0'; ${script}`
  const { ending, stdout, truncated } = await run(shell, ['-c', listing], { cwd: home, env, timeoutMs: PATIENCE_MS })
  const [listed = '', defined] = stdout.split('\0')
  if (ending !== 'exited' || truncated || !defined) return undefined
  return { names: new Set(listed.split('\n').filter(Boolean)), script: opening + defined }
}
