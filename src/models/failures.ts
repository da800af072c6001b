// Every provider's way of failing, sorted into the kinds that the rest of Reins acts on.
import type { IncomingHttpHeaders } from 'node:http'
import { codeOf, messageOf, UserError } from '../base/errors.ts'
import { isObject, type JsonObject, parseJson } from '../base/schema.ts'
import { clip } from '../base/text.ts'
import type { Target } from './target.ts'
import type { FailureKind, ModelFailure, ModelRequest } from './types.ts'

interface Details {
  status?: number
  contextWindow?: number
  /** The server's own words. */
  said?: string
  retryable?: boolean
  retryAfterMs?: number
  /** Nothing listens at the address. */
  unreachable?: boolean
}

const PASSING: readonly FailureKind[] = ['rate_limit', 'overloaded', 'server_error']

export class ModelError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: Details = {},
  ) {
    super(message)
  }

  get retryable(): boolean {
    return this.details.retryable ?? PASSING.includes(this.kind)
  }

  get failure(): ModelFailure {
    const { status, contextWindow } = this.details
    return { kind: this.kind, message: this.message, status, contextWindow }
  }
}

const OVERFLOW =
  /(prompt|input) is too long|context.length.exceeded|maximum context length|exceed.{0,40}context.(size|window|length|limit)|input token count.*exceeds|context (length|window) of only|greater than the context length|maximum (prompt|model) length/i
const WINDOW =
  /(?:"n_ctx": ?|context (?:length|size) (?:is|of only|of) \(?|(?:prompt|model) length (?:is|of) |tokens allowed \(?|\d (?:tokens )?> )(\d{3,})/i
const NO_CREDIT = /insufficient_quota|credit balance|billing_error/i
const BAD_KEY = /API_KEY_INVALID|invalid_api_key/

/** An error inside a stream has no status of its own, only a name. */
const STATUS_BY_NAME: readonly [RegExp, number][] = [
  [/overloaded|unavailable/i, 529],
  [/rate_limit|throttling|RESOURCE_EXHAUSTED/i, 429],
  [/authentication/i, 401],
  [/permission/i, 403],
  [/not_found/i, 404],
  [/invalid|validation|policy/i, 400],
]

const KIND_BY_STATUS: Readonly<Record<number, FailureKind>> = {
  401: 'authentication_failed',
  402: 'billing_error',
  403: 'authentication_failed',
  404: 'model_not_found',
  408: 'server_error',
  409: 'server_error',
  413: 'context_overflow',
  429: 'rate_limit',
  503: 'overloaded',
  529: 'overloaded',
}

/** From the body of an error response, or from an error event, which has no `response`. */
export function serverError(
  target: Target,
  body: string,
  response?: { status: number; headers: IncomingHttpHeaders },
): ModelError {
  const error = errorObject(body)
  const said = clip(target.keys.redact(wordsOf(error) ?? body.replace(/(<[^<>]*>|\s)+/g, ' ').trim()), 1000)
  const status = response?.status
  const kind = kindOf(status ?? impliedStatus(error), body)
  const verdict = response?.headers['x-should-retry']
  const opening = `${target.provider.name} answered${status ? ` ${status}` : ' with an error'}: ${said}`
  return new ModelError(kind, [opening, adviceOn(kind, target)].filter(Boolean).join('\n'), {
    status,
    said,
    contextWindow: kind === 'context_overflow' ? Number(WINDOW.exec(body)?.[1]) || undefined : undefined,
    retryable: verdict && kind !== 'authentication_failed' ? verdict === 'true' : undefined,
    retryAfterMs: response && requestedDelay(response.headers, body),
  })
}

/** From anything that an attempt threw. */
export function asModelError(error: unknown, target: Target): ModelError {
  if (error instanceof ModelError) return error
  if (error instanceof UserError) return new ModelError('invalid_request', error.message)
  const code = String(codeOf(error) ?? '')
  const cause = messageOf(error) || code
  const { name, baseUrl, urlVariable } = target.provider
  const opening = `The request to ${name}${baseUrl && ` at ${new URL(baseUrl).host}`} failed: ${cause}.`
  if (/CERT|SIGNATURE/.test(code)) {
    return new ModelError('unknown', `${opening} To trust another authority, set NODE_EXTRA_CA_CERTS.`)
  }
  if (/^(ERR_INVALID|ERR_SSL|EPROTO)/.test(code)) return new ModelError('invalid_request', opening)
  const unreachable = code === 'ECONNREFUSED' || code === 'ENOTFOUND'
  const advice = unreachable
    ? ` Check the address${urlVariable ? ` (${urlVariable})` : ''}, and that the server is running.`
    : ''
  return new ModelError('server_error', opening + advice, { unreachable })
}

/** Tells the user that the request goes out again in another form. A failure with a status has streamed nothing to void. */
export function announceChange({ onProgress }: ModelRequest, failure: ModelFailure, text: string): void {
  if (!failure.status) onProgress?.({ type: 'retry', attempt: 1, maxRetries: 1, delayMs: 0, failure })
  onProgress?.({ type: 'notice', text })
}

function errorObject(body: string): JsonObject {
  const [parsed] = [parseJson(body)].flat()
  if (!isObject(parsed)) return {}
  return isObject(parsed.error) ? parsed.error : parsed
}

function wordsOf({ message, error, detail, metadata }: JsonObject): string | undefined {
  // OpenRouter keeps the upstream provider's words apart from its own.
  const upstream = isObject(metadata) ? metadata.raw : undefined
  return [message, error, detail, upstream].filter((part) => typeof part === 'string').join(' ') || undefined
}

function impliedStatus({ code, type, status }: JsonObject): number {
  if (typeof code === 'number' && code >= 400) return code
  return STATUS_BY_NAME.find(([name]) => name.test(`${type} ${code} ${status}`))?.[1] ?? 500
}

function kindOf(status: number, body: string): FailureKind {
  if (NO_CREDIT.test(body)) return 'billing_error'
  if (BAD_KEY.test(body)) return 'authentication_failed'
  if (status !== 429 && OVERFLOW.test(body)) return 'context_overflow'
  return KIND_BY_STATUS[status] ?? (status >= 500 ? 'server_error' : 'invalid_request')
}

function adviceOn(kind: FailureKind, { keys, provider, model }: Target): string | undefined {
  if (kind === 'model_not_found') return `Check the name "${model.id}" and the address; \`reins models\` lists models.`
  if (kind !== 'authentication_failed') return undefined
  const variable = keys.source ?? (provider.platform ? undefined : provider.keyVariables?.at(-1))
  return `Check ${variable ?? `your credentials for ${provider.name}`}.`
}

function requestedDelay(headers: IncomingHttpHeaders, body: string): number | undefined {
  const after = headers['retry-after'] ?? ''
  const readings = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s/.exec(body)?.[1]) * 1000,
  ]
  const delay = readings.find(Number.isFinite)
  return delay === undefined ? undefined : Math.max(0, delay)
}
