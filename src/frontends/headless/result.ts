// The `result` message that ends each turn, and whether the turn counts as a success.
import { randomUUID } from 'node:crypto'
import type { Ending, TurnResult } from '../../engine/events.ts'
import type { Ledger } from '../../engine/ledger.ts'
import type { Session } from '../../engine/session.ts'
import type { ModelUsage, SDKResultError, SDKResultMessage, SDKResultSuccess } from '../sdk/types/messages.ts'

/** Endings that are not listed have the subtype `success`, even those that are errors. */
const ERROR_SUBTYPES: Partial<Record<Ending['reason'], SDKResultError['subtype']>> = {
  max_turns: 'error_max_turns',
  budget_exhausted: 'error_max_budget_usd',
  structured_output_retry_exhausted: 'error_max_structured_output_retries',
  aborted: 'error_during_execution',
  crashed: 'error_during_execution',
}
const TERMINAL_REASONS: Partial<Record<Ending['reason'], string>> = {
  local: 'completed',
  aborted: 'aborted_streaming',
  refusal: 'model_error',
  crashed: 'model_error',
}

export function isFailure(ending: Ending): boolean {
  if (ending.reason === 'local') return ending.failed === true
  return ending.reason !== 'completed' && ending.reason !== 'tool_deferred' && ending.reason !== 'hook_stopped'
}

export function resultMessage(session: Session, result: TurnResult): SDKResultMessage {
  const { ending, steps, stopReason, usage, denials, durationMs, apiDurationMs } = result
  const { id, ledger } = session.runtime.main.conversation
  const errorSubtype = ERROR_SUBTYPES[ending.reason]
  return {
    type: 'result',
    ...(errorSubtype ? { subtype: errorSubtype, errors: [ending.text] } : { subtype: 'success', result: ending.text }),
    is_error: isFailure(ending),
    stop_reason: stopReason ?? null,
    ...particularsOf(ending),
    terminal_reason: TERMINAL_REASONS[ending.reason] ?? ending.reason,
    num_turns: steps,
    duration_ms: durationMs,
    duration_api_ms: apiDurationMs,
    total_cost_usd: ledger.unpriced ? null : ledger.totalUsd,
    usage,
    modelUsage: modelUsageOf(ledger),
    permission_denials: denials.map(({ id, name, input }) => ({ tool_name: name, tool_use_id: id, tool_input: input })),
    session_id: id,
    uuid: randomUUID(),
  }
}

function particularsOf(
  ending: Ending,
): Partial<Pick<SDKResultSuccess, 'structured_output' | 'api_error_status' | 'stop_reason' | 'deferred_tool_use'>> {
  switch (ending.reason) {
    case 'completed':
      return { structured_output: ending.structuredOutput }
    case 'api_error':
      return { api_error_status: ending.failure.status }
    case 'tool_deferred': {
      const { id, name, input } = ending.call
      return { stop_reason: 'tool_deferred', deferred_tool_use: { id, name, input } }
    }
    default:
      return {}
  }
}

function modelUsageOf({ accounts }: Ledger): Record<string, ModelUsage> {
  const entries = [...accounts.values()].map(({ model, usage, costUsd }) => [
    model.name,
    {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadInputTokens: usage.cache_read_input_tokens,
      cacheCreationInputTokens: usage.cache_creation_input_tokens,
      webSearchRequests: usage.server_tool_use?.web_search_requests ?? 0,
      costUSD: costUsd ?? null,
      contextWindow: model.contextWindow,
      maxOutputTokens: model.maxOutputTokens,
    },
  ])
  return Object.fromEntries(entries)
}
