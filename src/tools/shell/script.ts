// Turns the model's command into what the shell is given.
import { existsSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { bundledRipgrep } from '../search/bundled-ripgrep.ts'
import type { ToolContext } from '../types.ts'
import { definitionsFor } from './definitions.ts'
import { quote } from './quote.ts'

export interface Script {
  text: string
  /** Whether it ends by writing its working directory to descriptor 3. */
  reportsFolder: boolean
}

/** Linux takes 128 KiB in one argument, and the sandbox quotes ours again. */
const MAX_INLINE_BYTES = 24_000
const MAY_CHANGE_FOLDER = /\b(?:cd|pushd|popd|source|eval)\b|(?:^|[\s;&|{])\.\s/
/** The system's bash on macOS is far older than the one that people put on their PATH. */
const DEFAULT_SHELL = process.platform === 'linux' && existsSync('/bin/bash') ? '/bin/bash' : 'bash'

const environments = new WeakMap<Env, Env>()

export async function scriptFor(written: string, context: ToolContext): Promise<Script> {
  const shell = shellOf(context.env)
  const mayBeMisread = /[$<>][(\\]/.test(written) && /\n|\bcase\b/.test(written)
  const command = mayBeMisread ? await (await import('./old-bash.ts')).adapted(written, shell, context) : written
  const definitions = await definitionsFor(command, shell, context)
  const sourced = [definitions && saved(definitions, 'rc', context), context.envFile()]
  const prefix = context.env.CLAUDE_CODE_SHELL_PREFIX
  const setUp = sourced.map((file) => (file ? `. ${quote(file)}; ` : '')).join('')
  const reportsFolder = definitions !== undefined || MAY_CHANGE_FOLDER.test(command)
  const isLong = Buffer.byteLength(command) > MAX_INLINE_BYTES
  // Most commands need no wrapping, which lets bash become the program instead of forking it.
  if (!setUp && !reportsFolder && !isLong && !prefix) return { text: command, reportsFolder }

  const body = isLong ? `. ${quote(saved(command, 'sh', context))}` : `eval ${quote(` ${command}`)}`
  const report = '{ reins_status=$?; set +x; } 2>/dev/null; builtin pwd -P >&3; exit $reins_status'
  const text = reportsFolder ? `${setUp}{ ${body}; } 3>&-; ${report}` : setUp + body
  return { text: prefix ? `${prefix} ${quote(text)}` : text, reportsFolder }
}

export function shellOf(env: Env): string {
  return /(?:ba|z)sh$/.test(env.CLAUDE_CODE_SHELL ?? '') ? String(env.CLAUDE_CODE_SHELL) : DEFAULT_SHELL
}

/** Nobody is there to close an editor that git opens, and models expect `rg` wherever they work. */
export function environmentOf(env: Env): Env {
  const known = environments.get(env)
  if (known) return known
  const ripgrep = bundledRipgrep()
  const PATH = env.PATH && ripgrep ? env.PATH + delimiter + dirname(ripgrep) : env.PATH
  // With an inherited PWD or CDPATH, `cd` could lead elsewhere than the permission check has worked out.
  const forShell = { ...env, PATH, PWD: undefined, CDPATH: undefined, CLAUDECODE: '1', GIT_EDITOR: 'true' }
  environments.set(env, forShell)
  return forShell
}

/** Call ids come from the model's server, so they are neither safe nor sure to be unique as file names. */
export function fileForCall({ callId, outputDir }: ToolContext, extension: string): string {
  return join(outputDir(), `${callId.replace(/\W/g, '_').slice(0, 64)}-${Date.now().toString(36)}.${extension}`)
}

function saved(text: string, extension: string, context: ToolContext): string {
  const file = fileForCall(context, extension)
  writeFileSync(file, text, { mode: 0o600 })
  return file
}
