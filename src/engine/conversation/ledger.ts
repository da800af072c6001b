import type { Model, Reply, Usage } from '../../models/types.ts'

export interface ModelAccount {
  model: Model
  usage: Usage
  /** Absent when the price is unknown. */
  costUsd?: number
}

/** What a conversation has used, subagents, hooks and summaries included. */
export class Ledger {
  readonly accounts = new Map<string, ModelAccount>()
  apiDurationMs = 0
  webSearches = 0
  /** Since this process opened the conversation, which is what a budget counts. */
  spentUsd = 0

  constructor(private readonly earlierUsd = 0) {}

  record({ model, usage, costUsd }: Reply, durationMs: number): void {
    const account = this.accounts.get(model.name) ?? { model, usage: noUsage() }
    this.accounts.set(model.name, account)
    addUsage(account.usage, usage)
    if (costUsd !== undefined) account.costUsd = (account.costUsd ?? 0) + costUsd
    this.spentUsd += costUsd ?? 0
    this.apiDurationMs += durationMs
  }

  get totalUsd(): number {
    return this.earlierUsd + this.spentUsd
  }

  /** A model that was used and whose price is unknown, so that the total is too low. */
  get unpriced(): Model | undefined {
    return [...this.accounts.values()].find(({ costUsd }) => costUsd === undefined)?.model
  }
}

export function noUsage(): Usage {
  return { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }
}

export function addUsage(total: Usage, more: Usage): void {
  total.input_tokens += more.input_tokens
  total.output_tokens += more.output_tokens
  total.cache_creation_input_tokens += more.cache_creation_input_tokens
  total.cache_read_input_tokens += more.cache_read_input_tokens
  const searches = more.server_tool_use?.web_search_requests
  if (searches)
    total.server_tool_use = { web_search_requests: (total.server_tool_use?.web_search_requests ?? 0) + searches }
}
