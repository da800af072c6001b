// What is kept of a sign-in: one private file for each server name and address.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client'
import { isObject, parseJson } from '../../../base/schema.ts'
import type { Places } from '../../../setup/types.ts'
import { replaceFile } from '../../../store/replace-file.ts'

export interface Credentials {
  /** Given by the user, for `oauth.clientId`. */
  clientSecret?: string
  client?: StoredOAuthClientInformation
  tokens?: StoredOAuthTokens
  /** What the server asked for when it last refused a request. */
  challenge?: { scope?: string; resourceMetadataUrl?: string }
}

export class CredentialFile {
  private readonly path: string

  constructor({ reinsDir }: Places, name: string, url: string) {
    const key = createHash('sha256')
      .update(JSON.stringify([name, url]))
      .digest('hex')
    this.path = join(reinsDir, 'mcp-auth', `${key}.json`)
  }

  /** Always from disk, since another process may have signed in or renewed the tokens. */
  read(): Credentials {
    const stored = existsSync(this.path) && parseJson(readFileSync(this.path, 'utf8'))
    return isObject(stored) ? stored : {}
  }

  update(change: Credentials): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 })
    replaceFile(this.path, Buffer.from(JSON.stringify({ ...this.read(), ...change })), 0o600)
  }

  /** Keeps only the client secret, which belongs to the configuration. */
  signOut(): void {
    if (existsSync(this.path)) this.update({ client: undefined, tokens: undefined, challenge: undefined })
  }

  remove(): void {
    rmSync(this.path, { force: true })
  }
}
