// One pass through the SDK's OAuth flow. Nothing is stored until there are tokens, so a pass that fails loses nothing.
import {
  type AuthOptions,
  auth,
  computeScopeUnion,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client'
import type { RemoteConfig } from '../client/link.ts'
import type { CredentialFile } from './credentials.ts'
import { discover } from './discovery.ts'

export interface Flow {
  config: RemoteConfig
  file: CredentialFile
  fetch: FetchLike
  /** Absent when tokens are only to be renewed. */
  browser?: { redirectUrl: string; state: string; open(url: URL): void }
}

/** Resolves to a function that takes one step, and says whether there are tokens after it. */
export async function startFlow(flow: Flow): Promise<(step?: Partial<AuthOptions>) => Promise<boolean>> {
  const { config, file, fetch } = flow
  const { challenge, tokens } = file.read()
  const resourceMetadataUrl = challenge?.resourceMetadataUrl ? new URL(challenge.resourceMetadataUrl) : undefined
  const provider = createProvider(flow, await discover(config, fetch, resourceMetadataUrl))
  const options: AuthOptions = {
    serverUrl: config.url,
    fetchFn: fetch,
    scope: config.oauth?.scopes ?? (challenge?.scope && computeScopeUnion(tokens?.scope, challenge.scope)),
    resourceMetadataUrl,
  }
  return async (step) => (await auth(provider, { ...options, ...step })) === 'AUTHORIZED'
}

function createProvider({ config, file, browser }: Flow, discovery: OAuthDiscoveryState): OAuthClientProvider {
  const stored = file.read()
  const clientId = config.oauth?.clientId
  const redirectUrl = browser?.redirectUrl ?? 'http://localhost/callback'
  const preregistered = clientId ? { client_id: clientId, client_secret: stored.clientSecret } : undefined
  // A registration names the port of its redirect, so each sign-in registers anew.
  let client: StoredOAuthClientInformation | undefined = browser ? preregistered : stored.client
  let verifier = ''
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'Reins',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: stored.clientSecret ? undefined : 'none',
    },
    sdkLogger: {},
    state: () => browser?.state ?? '',
    clientInformation: () => client,
    saveClientInformation: (information) => {
      client = information
    },
    tokens: () => (browser ? undefined : stored.tokens),
    saveTokens: (tokens: StoredOAuthTokens) => file.update({ client, tokens }),
    discoveryState: () => discovery,
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => {
      verifier = value
    },
    redirectToAuthorization: (url) => browser?.open(url),
  }
}
