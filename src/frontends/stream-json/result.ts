// The `result` message that ends each turn.

import { randomUUID } from 'node:crypto'
import { messageOf } from '../../base/errors.ts'
import { type Ledger, noUsage } from '../../engine/conversation/ledger.ts'
import { type Ending, isFailure, type TurnResult } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import type { Usage } from '../../models/types.ts'
import type {
  Usage as FullUsage,
  ModelUsage,
  SDKResultError,
  SDKResultMessage,
  SDKResultSuccess,
} from '../sdk/types/messages.ts'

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
  refusal: 'model_error',
  crashed: 'model_error',
}

export function resultMessage(session: Session, result: TurnResult): SDKResultMessage {
  const { ending, stopReason, usage, denials, durationMs, apiDurationMs } = result
  const { conversation, turn } = session.runtime.main
  const { id, ledger } = conversation
  const errorSubtype = ERROR_SUBTYPES[ending.reason]
  return {
    type: 'result',
    ...(errorSubtype
      ? { subtype: errorSubtype, errors: [ending.text] }
      : { subtype: 'success', result: ending.text, api_error_status: null }),
    is_error: isFailure(ending),
    stop_reason: stopReason ?? null,
    ...particularsOf(ending),
    terminal_reason: terminalReason(result),
    num_turns: turnCount(result),
    duration_ms: durationMs,
    duration_api_ms: apiDurationMs,
    total_cost_usd: ledger.totalUsd,
    ...(ledger.unpriced && { cost_known: false }),
    usage: fullUsage(usage),
    modelUsage: modelUsageOf(ledger),
    permission_denials: denials.map(({ id, name, input }) => ({ tool_name: name, tool_use_id: id, tool_input: input })),
    ...(result.steps > 0 && { user_message_uuid: turn.id }),
    session_id: id,
    uuid: randomUUID(),
  }
}

/** Hosts wait for a result even if the conversation that they asked to resume cannot be opened. */
export function failedResume(key: string | true, error: unknown): SDKResultError {
  return {
    type: 'result',
    subtype: 'error_during_execution',
    errors: [messageOf(error)],
    is_error: true,
    stop_reason: null,
    terminal_reason: 'turn_setup_failed',
    num_turns: 0,
    duration_ms: 0,
    duration_api_ms: 0,
    total_cost_usd: 0,
    usage: fullUsage(noUsage()),
    modelUsage: {},
    permission_denials: [],
    session_id: key === true ? '' : key,
    uuid: randomUUID(),
  }
}

/** Adds the fields that scripts written for Anthropic's API expect, whatever the provider. */
export function fullUsage(usage: Usage): FullUsage {
  return {
    ...usage,
    server_tool_use: { web_search_requests: 0, web_fetch_requests: 0, ...usage.server_tool_use },
    cache_creation: { ephemeral_5m_input_tokens: usage.cache_creation_input_tokens, ephemeral_1h_input_tokens: 0 },
    service_tier: 'standard',
  }
}

function terminalReason({ ending, stopReason }: TurnResult): string {
  if (ending.reason === 'aborted') return stopReason === 'tool_use' ? 'aborted_tools' : 'aborted_streaming'
  if (ending.reason === 'api_error' && ending.failure.kind === 'context_overflow') return 'prompt_too_long'
  return TERMINAL_REASONS[ending.reason] ?? ending.reason
}

/** `num_turns` as Claude Code counts it: one for the prompt, and one for each tool result. */
function turnCount({ ending, steps, toolCalls }: TurnResult): number {
  if (ending.reason === 'max_turns') return steps + 1
  if (ending.reason === 'budget_exhausted') return steps
  const isUnsent = ending.reason === 'local' || (ending.reason === 'hook_stopped' && steps === 0)
  return isUnsent ? 0 : Math.max(steps, 1 + toolCalls)
}

function particularsOf(
  ending: Ending,
): Partial<Pick<SDKResultSuccess, 'structured_output' | 'api_error_status' | 'stop_reason' | 'deferred_tool_use'>> {
  switch (ending.reason) {
    case 'completed':
      return { structured_output: ending.structuredOutput }
    case 'api_error':
      return { api_error_status: ending.failure.status ?? null }
    case 'tool_deferred': {
      const { id, name, input } = ending.call
      return { stop_reason: 'tool_deferred', deferred_tool_use: { id, name, input } }
    }
    default:
      return {}
  }
}

export function modelUsageOf({ accounts }: Ledger): Record<string, ModelUsage> {
  const entries = [...accounts.values()].map(({ model, usage, costUsd }) => [
    model.name,
    {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadInputTokens: usage.cache_read_input_tokens,
      cacheCreationInputTokens: usage.cache_creation_input_tokens,
      webSearchRequests: usage.server_tool_use?.web_search_requests ?? 0,
      costUSD: costUsd ?? 0,
      contextWindow: model.contextWindow,
      maxOutputTokens: model.maxOutputTokens,
    },
  ])
  return Object.fromEntries(entries)
}
