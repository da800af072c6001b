// Runs a command hook. The event reaches it on stdin and in variables, and never as shell text.
import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { run } from '../../base/process.ts'
import { isObject } from '../../base/schema.ts'
import { changedScript } from '../../setup/trust/scripts.ts'
import type { HookHandler, PluginIdentity } from '../../setup/types.ts'
import { filePathOf, withPathAlias } from './path-alias.ts'
import type { Invocation, Reply } from './types.ts'

type CommandHandler = Extract<HookHandler, { type: 'command' }>

const PLACEHOLDER = /\$\{(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\}|\$\{user_config\.([\w-]+)\}/g
/** `sh` is bash on macOS, so hooks written there use its syntax, which the `sh` of Debian would misread. */
const BASH_SYNTAX = /\[\[\s|\s==\s|\$\{\w+(?:\/|:\d)|<<<|&>|<\(|\bpipefail\b|(^|[\s;&(])source\s/
/** A path that needs no quoting anywhere in a command. */
const PLAIN_PATH = /^[\w@%+:,./-]*$/
/** By exit code: how Node, and Python or the `sh` of Debian, report a script that is not there. */
const MISSING_SCRIPT: Record<number, RegExp> = {
  1: /^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) .*/m,
  2: /^\S+: (?:can't open file '.*': \[Errno 2\]|0: (?:cannot|Can't) open ).*/,
}

export async function runCommand(handler: CommandHandler, invocation: Invocation): Promise<Reply> {
  const { hook, input, directory, timeoutMs, signal, services } = invocation
  const { plugin, scope } = hook.origin
  const isProjects = scope === 'project' || scope === 'local'
  const changed = isProjects && changedScript(services.setup(), [handler.command, handler.args].join(' '))
  if (changed) throw new UserError(`${changed} has changed since it was trusted. Run \`reins trust\`.`)
  if (plugin) mkdirSync(plugin.dataDir, { recursive: true })
  const env = environmentOf(invocation)
  const filled = (word: string): string => withPlaceholders(word, env, plugin)
  const [file, args] = handler.args
    ? [filled(handler.command), handler.args.map(filled)]
    : [shellFor(handler), ['-c', await shellText(handler.command, env)]]
  const event = `${JSON.stringify(withPathAlias(input))}\n`
  const result = await run(file, args, { cwd: directory, env, input: event, timeoutMs, signal })

  const { ending, code, stdout, stderr } = result
  if (ending === 'timeout' || ending === 'aborted')
    return { ending: ending === 'timeout' ? ending : 'cancelled', code, stdout, stderr }
  const missingScript = MISSING_SCRIPT[code]?.exec(stderr)?.[0]
  if (code !== 126 && code !== 127 && !missingScript) return { ending: 'answered', code, stdout, stderr }
  const { whyUnstartable } = await import('./unstartable.ts')
  return { ending: 'unavailable', code, stdout, stderr: missingScript ?? whyUnstartable(stderr, code, directory) }
}

function shellFor({ shell, command }: CommandHandler): string {
  return shell ?? (BASH_SYNTAX.test(command) && existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh')
}

function withPlaceholders(text: string, env: Env, plugin?: PluginIdentity): string {
  return text.replace(
    PLACEHOLDER,
    (token, name, option) => (name ? env[name] : plugin?.options[option]?.value) ?? token,
  )
}

async function shellText(command: string, env: Env): Promise<string> {
  if (!command.includes('CLAUDE_')) return command
  const paths = ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_PLUGIN_DATA', 'CLAUDE_FILE_PATH']
  const used = paths.filter((name) => env[name] && command.includes(name))
  if (used.every((name) => PLAIN_PATH.test(env[name] ?? ''))) return withPlaceholders(command, env)
  const { quoteVariables } = await import('./quote-variables.ts')
  return quoteVariables(command, used)
}

function environmentOf({ hook, input, envFile, services }: Invocation): Env {
  const { plugin, file } = hook.origin
  // Skills that are shared both alone and in a plugin find their scripts through the plugin's variable.
  const skillFolder = /\/skill\.md$/i.test(file) ? dirname(file) : undefined
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
  const env: Record<string, string | undefined> = {
    ...services.env(),
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    CLAUDE_PROJECT_DIR: services.setup().places.launchDir,
    CLAUDE_CODE_SESSION_ID: text(input.session_id),
    CLAUDE_EFFORT: text(isObject(input.effort) ? input.effort.level : undefined),
    CLAUDE_TOOL_NAME: text(input.tool_name),
    CLAUDE_FILE_PATH: filePathOf(input),
    CLAUDE_ENV_FILE: envFile,
    CLAUDE_PLUGIN_ROOT: plugin?.root ?? skillFolder,
    CLAUDE_PLUGIN_DATA: plugin?.dataDir,
  }
  for (const name in env) if (name.startsWith('OTEL_')) env[name] = undefined
  for (const [key, { value }] of Object.entries(plugin?.options ?? {}))
    env[`CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`] = value
  return env
}
