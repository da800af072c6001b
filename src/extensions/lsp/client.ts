// A session with one language server: the handshake, then questions about files.
import { basename, resolve } from 'node:path'
import type { ConfigurationParams, InitializeParams, InitializeResult } from 'vscode-languageserver-protocol'
import { messageOf } from '../../base/errors.ts'
import { isObject } from '../../base/schema.ts'
import { VERSION } from '../../base/version.ts'
import type { LspServer } from '../../setup/types.ts'
import { Connection } from './connection.ts'
import { Diagnostics } from './diagnostics.ts'
import { Documents, uriOf } from './documents.ts'
import type { LanguageServices } from './language-servers.ts'
import { answer } from './questions.ts'
import type { Question } from './tool.ts'

const STARTUP_TIMEOUT_MS = 30_000
/** An edit waits no longer than this for a server that is still starting. */
const EDIT_PATIENCE_MS = 10_000
const BUSY_PATIENCE_MS = 10_000

const CAPABILITIES: InitializeParams['capabilities'] = {
  window: { workDoneProgress: true },
  workspace: { configuration: true, workspaceFolders: true },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: {},
    diagnostic: {},
    hover: { contentFormat: ['markdown', 'plaintext'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    callHierarchy: {},
  },
}

export class LspClient {
  private readonly root: string
  private readonly connection: Connection
  private readonly documents: Documents
  private readonly ready: Promise<Diagnostics>
  /** The server's own work in progress, such as indexing. */
  private readonly jobs = new Set<unknown>()
  private hasStarted = false

  constructor(server: LspServer, { root, env }: LanguageServices, languageOf: (path: string) => string | undefined) {
    const folder = resolve(root, server.workspaceFolder ?? '.')
    this.root = root
    this.connection = new Connection(server, folder, env)
    this.documents = new Documents(this.connection, languageOf)
    this.ready = this.initialise(server, folder)
    this.ready.catch((error) => this.connection.fail(`did not start: ${messageOf(error)}`))
  }

  /** A server that never got through its handshake would only fail the same way again. */
  get hasCrashed(): boolean {
    return this.hasStarted && this.connection.failure !== undefined
  }

  async ask(question: Question, mayRead: (path: string) => boolean, signal: AbortSignal): Promise<string> {
    const diagnostics = await this.connection.wait(this.ready, signal, 2 * STARTUP_TIMEOUT_MS)
    const { filePath } = question
    const isNew = !this.documents.paths().includes(filePath)
    this.documents.use(filePath)
    // A server that is still loading the file's project answers at once, and wrongly.
    if (isNew) await diagnostics.check([filePath], signal)
    const isIdle = await this.connection.until(() => this.jobs.size === 0, performance.now() + BUSY_PATIENCE_MS, signal)
    const request = <T>(method: string, params: object): Promise<T> => this.connection.request(method, params, signal)
    const text = await answer(question, { request, mayRead, root: this.root })
    return isIdle ? text : `${text}\nThe server is still indexing, so this may be incomplete.`
  }

  async newDiagnostics(path: string, signal: AbortSignal): Promise<string | undefined> {
    const diagnostics = await this.connection.wait(this.ready, signal, EDIT_PATIENCE_MS)
    this.documents.use(path)
    return diagnostics.news(this.documents.paths(), signal)
  }

  close(): Promise<void> {
    return this.connection.close()
  }

  private async initialise(server: LspServer, folder: string): Promise<Diagnostics> {
    const connection = this.connection
    const workspaceFolders = [{ uri: uriOf(folder), name: basename(folder) }]
    connection.rpc.onRequest((method, params) => reply(method, params, server, workspaceFolders))
    connection.rpc.onUnhandledProgress(({ token, value }) => {
      if (value.kind === 'begin') this.jobs.add(token)
      if (value.kind === 'end') this.jobs.delete(token)
    })
    const params: InitializeParams = {
      processId: process.pid,
      clientInfo: { name: 'reins', version: VERSION },
      rootUri: uriOf(folder),
      workspaceFolders,
      capabilities: CAPABILITIES,
      initializationOptions: server.initializationOptions,
    }
    const timeoutMs = server.startupTimeoutMs ?? STARTUP_TIMEOUT_MS
    const { capabilities } = await connection.request<InitializeResult>('initialize', params, undefined, timeoutMs)
    this.hasStarted = true
    connection.notify('initialized', {})
    if (server.settings) connection.notify('workspace/didChangeConfiguration', { settings: server.settings })
    return new Diagnostics(connection, capabilities, this.root)
  }
}

/** Files change only through the tools, so a server's own edits are declined. */
function reply(method: string, params: unknown, { settings }: LspServer, workspaceFolders: object[]): unknown {
  if (method === 'workspace/workspaceFolders') return workspaceFolders
  if (method === 'workspace/applyEdit') return { applied: false }
  if (method !== 'workspace/configuration') return null
  return (params as ConfigurationParams).items.map(({ section }) => settingsSection(settings, section))
}

function settingsSection(settings: unknown, section: string | undefined): unknown {
  const keys = section ? section.split('.') : []
  return keys.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), settings) ?? null
}
