import type { ChildProcess } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { within } from '../../../base/async.ts'
import { type Env, isOn } from '../../../base/env.ts'
import { codeOf } from '../../../base/errors.ts'
import { endGroup, startGroup } from '../../../base/process.ts'
import type { McpTransport } from '../../../setup/types.ts'
import { FAREWELL_MS } from '../limits.ts'
import type { Link } from './link.ts'

const BASELINE_VARIABLES = ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER', 'CLAUDE_CODE_SESSION_ID']
const KEPT_STDERR_CHARS = 16_000
const ERROR_LINE = /(error|exception|fatal)( \[\w+\])?: /i
const QUOTED_LINES = 3
/** A wrapper's other children may hold the pipes open after it has gone. */
const DRAIN_MS = 100

/** A stdio server's process tree, which ends with its session. */
export class ServerProcess {
  readonly child: ChildProcess
  /** Resolves to why the process is gone. */
  readonly gone: Promise<string>
  private stderr = ''

  constructor({ command, args, env }: Extract<McpTransport, { type: 'stdio' }>, link: Link) {
    const { launchDir } = link.services.places
    const { plugin } = link.server.origin
    if (plugin) mkdirSync(plugin.dataDir, { recursive: true })
    const inherited = {
      ...inheritable(link.services.env),
      CLAUDECODE: '1',
      CLAUDE_PROJECT_DIR: launchDir,
      CLAUDE_PLUGIN_ROOT: plugin?.root,
      CLAUDE_PLUGIN_DATA: plugin?.dataDir,
    }
    const child = startGroup(command, args, { cwd: launchDir, env: { ...inherited, ...env } })
    this.child = child
    child.stdin?.on('error', () => {})
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARS)
    })
    this.gone = new Promise((resolve) => {
      const report = (): void => resolve(this.lastWords())
      child.on('error', (error) => resolve(`Cannot run ${command}: ${startFault(error, command)}`))
      child.on('exit', () => setTimeout(report, DRAIN_MS).unref()).on('close', report)
    })
    link.atEnd(() => this.end())
  }

  private async end(): Promise<void> {
    this.child.stdin?.end()
    endGroup(this.child)
    await within(this.gone, FAREWELL_MS)
    this.child.stdout?.destroy()
    this.child.stderr?.destroy()
  }

  /** The first line that names an error, since a stack trace follows it; or else the last lines. */
  private lastWords(): string {
    const { exitCode, signalCode } = this.child
    const lines = this.stderr.split(/\s*\n\s*/).filter(Boolean)
    const quoted = lines.find((line) => ERROR_LINE.test(line)) ?? lines.slice(-QUOTED_LINES).join(' ')
    const ending = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`
    return `Its process ${ending}${quoted && `: ${quoted}`}`
  }
}

function inheritable(env: Env): Env {
  if (!isOn(env, 'CLAUDE_CODE_MCP_ALLOWLIST_ENV')) return env
  return Object.fromEntries(BASELINE_VARIABLES.map((name) => [name, env[name]]))
}

function startFault(error: Error, command: string): string {
  if (codeOf(error) === 'ENOENT')
    return `no such program${command.includes(' ') ? '. Its arguments belong in "args"' : ''}`
  return codeOf(error) === 'EACCES' ? 'it is not executable' : error.message
}
