// Finds the errors and warnings in open files, and tells each one once.
import type { Diagnostic, PublishDiagnosticsParams, ServerCapabilities } from 'vscode-languageserver-protocol'
import { clip } from '../../base/text.ts'
import type { Connection } from './connection.ts'
import { uriOf } from './documents.ts'
import { limited, pathOf, placeText } from './locations.ts'

const TSSERVER_COMMAND = 'typescript.tsserverRequest'
/** The first check loads the project. */
const FIRST_CHECK_MS = 15_000
const LATER_CHECK_MS = 3000
/** Servers that push often send syntax errors first and the rest just after. */
const QUIET_MS = 250
const MAX_SHOWN = 20
const MAX_MESSAGE = 600
const SEVERITIES = [undefined, 'error', 'warning']

interface TsserverDiagnostic {
  start: { line: number; offset: number }
  text: string
  code?: number
  category: string
}

type Pull = (path: string, signal: AbortSignal) => Promise<Diagnostic[]>

export class Diagnostics {
  private readonly connection: Connection
  private readonly root: string
  private readonly pull?: Pull
  private readonly current = new Map<string, Diagnostic[]>()
  private readonly pushedAt = new Map<string, number>()
  /** What the model knows of each file. Positions are left out, as they shift with every edit. */
  private readonly told = new Map<string, string[]>()
  private patienceMs = FIRST_CHECK_MS

  constructor(connection: Connection, capabilities: ServerCapabilities, root: string) {
    this.connection = connection
    this.root = root
    if (capabilities.diagnosticProvider) this.pull = (path, signal) => pullStandard(connection, path, signal)
    else if (capabilities.executeCommandProvider?.commands.includes(TSSERVER_COMMAND))
      this.pull = (path, signal) => pullFromTsserver(connection, path, signal)
    connection.rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      const path = pathOf(params.uri) ?? params.uri
      this.current.set(path, params.diagnostics)
      this.pushedAt.set(path, performance.now())
    })
  }

  /** The edited file comes first in `paths`. What arrives too late for this edit is told after the next. */
  async news(paths: readonly string[], signal: AbortSignal): Promise<string | undefined> {
    const found = await this.check(paths, signal)
    const lines = [...found].flatMap(([path, diagnostics]) => this.untold(path, diagnostics))
    return lines.length === 0 ? undefined : `New diagnostics from the language server:\n${limited(lines, MAX_SHOWN)}`
  }

  /** Resolves once the server has been through the files, or has had its time. */
  check(paths: readonly string[], signal: AbortSignal): Promise<Map<string, Diagnostic[]>> {
    const deadline = performance.now() + this.patienceMs
    this.patienceMs = LATER_CHECK_MS
    return this.pull ? this.pullAll(this.pull, paths, deadline, signal) : this.awaitPushes(paths, deadline, signal)
  }

  private async pullAll(
    pull: Pull,
    paths: readonly string[],
    deadline: number,
    signal: AbortSignal,
  ): Promise<Map<string, Diagnostic[]>> {
    const found = new Map<string, Diagnostic[]>()
    const pullEach = async (): Promise<void> => {
      for (const path of paths) if (performance.now() < deadline) found.set(path, await pull(path, signal))
    }
    await this.connection.wait(pullEach(), signal, deadline - performance.now()).catch((error) => {
      if (signal.aborted || this.connection.failure) throw error
    })
    return found
  }

  private async awaitPushes(
    paths: readonly string[],
    deadline: number,
    signal: AbortSignal,
  ): Promise<Map<string, Diagnostic[]>> {
    const editedAt = performance.now()
    const pushedAt = (): number => this.pushedAt.get(paths[0] ?? '') ?? 0
    const hasSettled = (): boolean => pushedAt() > editedAt && performance.now() - pushedAt() > QUIET_MS
    await this.connection.until(hasSettled, deadline, signal)
    return new Map(paths.map((path) => [path, this.current.get(path) ?? []]))
  }

  private untold(path: string, diagnostics: readonly Diagnostic[]): string[] {
    const serious = diagnostics.filter(({ severity = 1 }) => SEVERITIES[severity])
    const known = this.told.get(path) ?? []
    this.told.set(path, serious.map(describe))
    return serious.flatMap((diagnostic) => {
      const text = describe(diagnostic)
      const index = known.indexOf(text)
      if (index < 0) return `${placeText(this.root, path, diagnostic.range.start)} ${text}`
      known.splice(index, 1)
      return []
    })
  }
}

function describe({ severity = 1, message, code }: Diagnostic): string {
  const text = typeof message === 'string' ? message : message.value
  return `${SEVERITIES[severity]}: ${clip(text, MAX_MESSAGE)}${code === undefined ? '' : ` [${code}]`}`
}

async function pullStandard(connection: Connection, path: string, signal: AbortSignal): Promise<Diagnostic[]> {
  const params = { textDocument: { uri: uriOf(path) } }
  return (await connection.request<{ items?: Diagnostic[] }>('textDocument/diagnostic', params, signal)).items ?? []
}

/** typescript-language-server pushes nothing for a file that stays clean, so waiting would slow every good edit. */
async function pullFromTsserver(connection: Connection, path: string, signal: AbortSignal): Promise<Diagnostic[]> {
  const answers = ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((kind) => {
    const params = { command: TSSERVER_COMMAND, arguments: [kind, { file: uriOf(path) }] }
    return connection.request<{ body?: TsserverDiagnostic[] }>('workspace/executeCommand', params, signal)
  })
  return (await Promise.all(answers))
    .flatMap(({ body }) => body ?? [])
    .map(({ start: { line, offset }, text, code, category }) => {
      const start = { line: line - 1, character: offset - 1 }
      const severity = category === 'error' ? 1 : category === 'warning' ? 2 : 4
      return { range: { start, end: start }, message: text, code, severity }
    })
}
