// The language servers of one conversation. Each starts when a file of its kind is first edited or asked about.
import type { Env } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import type { LspServer } from '../../setup/types.ts'
import type { Tool } from '../../tools/types.ts'
import type { LspClient } from './client.ts'
import { lspTool } from './tool.ts'

export interface LanguageServices {
  root: string
  env: Env
  warn(message: string): void
}

export interface LanguageServers {
  tool: Tool
  /** Errors and warnings that the model has not heard of yet. Never rejects. */
  diagnosticsAfterEdit(path: string, signal: AbortSignal): Promise<string | undefined>
  close(): Promise<void>
}

export function createLanguageServers(servers: readonly LspServer[], services: LanguageServices): LanguageServers {
  const supervisors = servers.map((server) => new Supervisor(server, services))
  const extensions = [...new Set(servers.flatMap((server) => Object.keys(server.extensionToLanguage)))]
  const supervisorOf = (path: string): Supervisor | undefined =>
    supervisors.find((supervisor) => supervisor.languageOf(path) !== undefined)

  return {
    tool: lspTool(extensions, services.root, (path) => {
      const supervisor = supervisorOf(path)
      if (supervisor) return supervisor.client()
      throw new UserError(`No language server handles ${path}. There are servers for: ${extensions.join(', ')}.`)
    }),
    diagnosticsAfterEdit: async (path, signal) => supervisorOf(path)?.newDiagnostics(path, signal),
    close: async () => void (await Promise.all(supervisors.map((supervisor) => supervisor.close()))),
  }
}

/** Starts one server, and starts it again after a crash, up to its limit. */
class Supervisor {
  private readonly server: LspServer
  private readonly services: LanguageServices
  private running?: LspClient
  private restartsLeft: number
  private hasWarned = false
  private isClosed = false

  constructor(server: LspServer, services: LanguageServices) {
    this.server = server
    this.services = services
    this.restartsLeft = server.maxRestarts
  }

  languageOf = (path: string): string | undefined => {
    const lowered = path.toLowerCase()
    const languages = Object.entries(this.server.extensionToLanguage)
    const exact = languages.find(([extension]) => path.endsWith(extension))
    return (exact ?? languages.find(([extension]) => lowered.endsWith(extension.toLowerCase())))?.[1]
  }

  async client(): Promise<LspClient> {
    const { LspClient } = await import('./client.ts')
    if (this.isClosed) throw new UserError('The conversation has ended.')
    if (this.running?.hasCrashed && this.restartsLeft-- > 0) this.running = undefined
    this.running ??= new LspClient(this.server, this.services, this.languageOf)
    return this.running
  }

  async newDiagnostics(path: string, signal: AbortSignal): Promise<string | undefined> {
    if (!this.server.diagnostics) return undefined
    try {
      return await (await this.client()).newDiagnostics(path, signal)
    } catch (error) {
      if (signal.aborted || this.hasWarned) return undefined
      this.hasWarned = true
      this.services.warn(`Edits get no diagnostics. ${messageOf(error)}`)
      return undefined
    }
  }

  async close(): Promise<void> {
    this.isClosed = true
    await this.running?.close()
  }
}
