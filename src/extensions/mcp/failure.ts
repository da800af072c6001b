/**
 * - `needs-auth`: the user must sign in.
 * - `undelivered`: the connection is no good, and the request certainly did not run.
 * - `lost`: the connection is no good, and the request may have run.
 * - `unanswered`: the request may have run, and the session is worth keeping.
 * - `answered`: this request failed, and the connection is fine.
 */
export type FailureKind = 'needs-auth' | 'undelivered' | 'lost' | 'unanswered' | 'answered'

export const NOT_RESENT = 'The request may have run, so it was not sent again.'

export class McpFailure extends Error {
  /** `retriesAtStart` is how many more handshakes are worth trying, if this failure ended one. */
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retriesAtStart = 0,
  ) {
    super(message)
  }
}

export function kindOf(error: unknown): FailureKind {
  return error instanceof McpFailure ? error.kind : 'answered'
}
