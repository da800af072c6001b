// OAuth during a session: stored tokens are sent and renewed. Only `login` ever involves the user.
import {
  type AuthProvider,
  extractWWWAuthenticateParams,
  type FetchLike,
  UnauthorizedError,
} from '@modelcontextprotocol/client'
import type { Link, RemoteConfig } from '../client/link.ts'
import { CredentialFile } from './credentials.ts'
import { startFlow } from './provider.ts'

export function storedTokens(
  config: RemoteConfig,
  { server, services, secrets }: Link,
  fetch: FetchLike,
): { authProvider: AuthProvider; fetch: FetchLike } {
  const file = new CredentialFile(services.places, server.name, config.url)
  let token = file.read().tokens?.access_token
  let renewal: Promise<void> | undefined

  /** Reads the file first: another process may have renewed the tokens, and a refresh token may work only once. */
  async function renew(): Promise<void> {
    const { tokens } = file.read()
    if (tokens?.refresh_token && tokens.access_token === token) {
      await startFlow({ config, file, fetch })
        .then((step) => step())
        .catch(() => false)
    }
    const latest = file.read().tokens?.access_token
    if (!latest || latest === token) throw new UnauthorizedError(token ? 'The sign-in has expired' : 'HTTP 401')
    token = latest
  }

  return {
    authProvider: {
      async token() {
        if (token) secrets.add([token])
        return token
      },
      onUnauthorized() {
        renewal ??= renew().finally(() => (renewal = undefined))
        return renewal
      },
    },
    async fetch(url, init) {
      const response = await fetch(url, init)
      if (response.status === 401 || response.status === 403) noteChallenge(response, file)
      return response
    },
  }
}

function noteChallenge(response: Response, file: CredentialFile): void {
  const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response)
  const known = file.read().challenge
  const challenge = {
    scope: scope ?? known?.scope,
    resourceMetadataUrl: resourceMetadataUrl?.href ?? known?.resourceMetadataUrl,
  }
  if (JSON.stringify(challenge) !== JSON.stringify(known ?? {})) file.update({ challenge })
}
