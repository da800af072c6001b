// Turns whatever the SDK and the network throw into a failure that says whether the request may have run.
import {
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  UnauthorizedError,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client'
import { codeOf, messageOf } from '../../../base/errors.ts'
import { clip } from '../../../base/text.ts'
import { type FailureKind, McpFailure } from '../failure.ts'
import type { Link } from './link.ts'

const NEVER_CONNECTED = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'])
const TRANSIENT_RETRIES = 3
const MAX_BODY_CHARS = 300

export function diagnose(error: unknown, link: Link, hasSession: boolean): McpFailure {
  const failure = (kind: FailureKind, text: string, retries = 0): McpFailure =>
    new McpFailure(kind, link.secrets.hide(text), retries)
  const cause = rootCause(error)
  if (cause instanceof McpFailure) return failure(cause.kind, cause.message, cause.retriesAtStart)
  if (cause instanceof UnauthorizedError || cause instanceof InsufficientScopeError) {
    return failure('needs-auth', cause.message)
  }

  const status = statusOf(cause)
  if (status) {
    const body = cause instanceof SdkHttpError ? link.secrets.hide(String(cause.data.text ?? '')) : ''
    const text = clip(`HTTP ${status} ${body}`.replace(/\s+/g, ' ').trim(), MAX_BODY_CHARS)
    if (status === 401 || status === 403) return refusal(link, text)
    // This is how a server says that it has forgotten a session.
    if (hasSession && (status === 404 || status === 400)) return failure('undelivered', text)
    return status >= 500 || status === 429 ? failure('unanswered', text, TRANSIENT_RETRIES) : failure('lost', text)
  }

  const code = codeOf(cause) ?? ''
  if (NEVER_CONNECTED.has(code)) return failure('undelivered', `Cannot connect (${code})`)
  if (cause instanceof UrlElicitationRequiredError) {
    return failure(
      'answered',
      `${cause.message} The user must first open ${cause.elicitations.map(({ url }) => url).join(' and ')}`,
    )
  }
  if (cause instanceof ProtocolError || isAboutOneRequest(cause)) return failure('answered', cause.message)
  const isTransient = code === 'ECONNRESET' || code === SdkErrorCode.EraNegotiationFailed
  return isTransient ? failure('unanswered', messageOf(cause), TRANSIENT_RETRIES) : failure('lost', messageOf(cause))
}

/** A `headersHelper` gets one more chance, on a new session. */
function refusal({ server: { transport } }: Link, text: string): McpFailure {
  if (!('url' in transport)) return new McpFailure('lost', text)
  if (transport.headersHelper) return new McpFailure('undelivered', text, 1)
  const hasOwnHeader = Object.keys(transport.headers).some((name) => name.toLowerCase() === 'authorization')
  if (!hasOwnHeader) return new McpFailure('needs-auth', text)
  return new McpFailure('lost', `${text} (check its Authorization header)`)
}

function rootCause(error: unknown): unknown {
  const isWrapper = error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed
  return isWrapper && codeOf(error.cause) ? error.cause : error
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status
  if (error instanceof SseError) return error.code
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1]) || undefined
}

function isAboutOneRequest(error: unknown): error is SdkError {
  const codes = [SdkErrorCode.RequestTimeout, SdkErrorCode.InvalidResult, SdkErrorCode.UnsupportedResultType]
  return error instanceof SdkError && codes.includes(error.code)
}
