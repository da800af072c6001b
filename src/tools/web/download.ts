import { messageOf } from '../../base/errors.ts'
import { readBody, request } from '../../base/http.ts'
import { VERSION } from '../../base/version.ts'
import type { ToolContext } from '../types.ts'

export interface Download {
  code: number
  codeText: string
  type: string
  body: Buffer
  truncated: boolean
  /** Set when the server points to another host, which the permission check has not seen. */
  movedTo?: string
}

const MAX_BYTES = 10 * 1024 * 1024
const TIMEOUT_SECONDS = 60
const MAX_REDIRECTS = 10
const headers = {
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
  'accept-encoding': 'identity',
  'user-agent': `Reins/${VERSION}`,
}

/** The address to ask: HTTPS, except on this machine, where a development server has no certificate. */
export function secureUrl(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`${address} is not an http or https URL.`)
  if (url.username || url.password) throw new Error('A URL with a user name or password is not fetched.')
  if (!/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) url.protocol = 'https:'
  url.hash = ''
  return url
}

export async function download(url: URL, context: ToolContext): Promise<Download> {
  const deadline = AbortSignal.timeout(TIMEOUT_SECONDS * 1000)
  try {
    return await follow(url, { ...context, signal: AbortSignal.any([context.signal, deadline]) })
  } catch (error) {
    const cause = deadline.aborted ? `no complete answer within ${TIMEOUT_SECONDS} s` : messageOf(error)
    throw new Error(`Could not fetch ${url}: ${cause}`)
  }
}

async function follow(url: URL, context: ToolContext, redirects = 0): Promise<Download> {
  const response = await request(url, { env: context.env, signal: context.signal, headers })
  const { statusCode: code = 0, statusMessage: codeText = '' } = response
  const { location, 'content-type': type = '' } = response.headers
  if (code < 300 || code >= 400 || !location) {
    const { bytes, truncated } = await readBody(response, MAX_BYTES)
    return { code, codeText, type, body: bytes, truncated }
  }
  response.destroy()
  const next = secureUrl(new URL(location, url).href)
  if (next.host !== url.host)
    return { code, codeText, type, body: Buffer.alloc(0), truncated: false, movedTo: next.href }
  if (redirects === MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`)
  return follow(next, context, redirects + 1)
}
