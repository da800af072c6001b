import type { McpServer, McpTransport } from '../../../setup/types.ts'
import type { Catalog } from '../catalog.ts'
import type { Secrets } from '../secrets.ts'
import type { McpServices } from '../types.ts'

export type RemoteConfig = Extract<McpTransport, { url: string }>

/** What one session with a server is given by the connection that owns it. */
export interface Link {
  server: McpServer
  services: McpServices
  secrets: Secrets
  /** Fires when the session is no longer wanted, even if it is still starting. */
  signal: AbortSignal
  /** `release` runs when `signal` fires, and must be quick. */
  atEnd(release: () => Promise<unknown>): void
  ask: McpServices['elicit']
  /** Whether the server is waiting for the user, and so is not to be hurried. */
  isAsking(): boolean
  /** Called before the session is handed over, and again whenever a list changes. */
  onCatalog(catalog: Catalog): void
  onLost(error: Error): void
}
