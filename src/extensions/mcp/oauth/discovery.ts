// Finds the authority that issues a server's tokens.
import {
  type AuthorizationServerMetadata,
  discoverOAuthServerInfo,
  type FetchLike,
  IssuerMismatchError,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client'
import type { RemoteConfig } from '../client/link.ts'

export async function discover(
  { url, oauth }: RemoteConfig,
  fetchFn: FetchLike,
  resourceMetadataUrl?: URL,
): Promise<OAuthDiscoveryState> {
  if (oauth?.authServerMetadataUrl) return configuredAuthority(oauth.authServerMetadataUrl, fetchFn)
  try {
    return await discoverOAuthServerInfo(url, { fetchFn, resourceMetadataUrl })
  } catch (error) {
    if (!(error instanceof IssuerMismatchError)) throw error
    // Under the 2025-03-26 revision a server is its own authority, and may call that by any path on its origin.
    const found = await discoverOAuthServerInfo(url, {
      fetchFn,
      resourceMetadataUrl,
      skipIssuerMetadataValidation: true,
    })
    const issuer = found.authorizationServerMetadata?.issuer ?? ''
    if (found.resourceMetadata || !issuer.startsWith(`${new URL(url).origin}/`)) throw error
    return found
  }
}

async function configuredAuthority(url: string, fetch: FetchLike): Promise<OAuthDiscoveryState> {
  if (!url.startsWith('https://')) throw new Error('oauth.authServerMetadataUrl must be an https address.')
  const response = await fetch(url)
  if (!response.ok) throw new Error(`oauth.authServerMetadataUrl answered HTTP ${response.status}.`)
  const metadata = (await response.json()) as AuthorizationServerMetadata
  return { authorizationServerUrl: metadata.issuer, authorizationServerMetadata: metadata }
}
