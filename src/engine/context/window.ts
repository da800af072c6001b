// How full an agent's context window is, and how much of it one thing may take.
import { isOn, positiveInteger } from '../../base/env.ts'
import { charactersIn } from '../../base/text.ts'
import { type Agent, modelOf } from '../agent/agent.ts'

/** Left free for one more step and for the summary. A small window keeps a share instead. */
const HEADROOM_TOKENS = 33_000
const SMALL_WINDOW_SHARE = 0.7
/** Between two compactions. Without it, instructions that alone pass the threshold would cost a summary at each step. */
const MIN_GROWTH_SHARE = 0.1

export function mayCompact({ runtime }: Agent): boolean {
  const { env, settings } = runtime.setup
  return settings.autoCompactEnabled !== false && !isOn(env, 'DISABLE_AUTO_COMPACT') && !isOn(env, 'DISABLE_COMPACT')
}

export function compactionThreshold(agent: Agent): number {
  const { env, settings } = agent.runtime.setup
  const chosen = positiveInteger(env, 'CLAUDE_CODE_AUTO_COMPACT_WINDOW') ?? settings.autoCompactWindow
  const window = Math.min(modelOf(agent).contextWindow, chosen ?? Number.POSITIVE_INFINITY)
  const percent = positiveInteger(env, 'CLAUDE_AUTOCOMPACT_PCT_OVERRIDE') ?? 100
  return Math.min(Math.max(window - HEADROOM_TOKENS, window * SMALL_WINDOW_SHARE), (window * percent) / 100)
}

export function isNearlyFull(agent: Agent): boolean {
  const { tokens, tokensAfterCompaction, items } = agent.history
  const threshold = compactionThreshold(agent)
  if (tokens < Math.max(threshold, tokensAfterCompaction + threshold * MIN_GROWTH_SHARE)) return false
  return mayCompact(agent) && items.some(({ kind }) => kind === 'reply')
}

/** In characters. */
export function shareOfWindow(agent: Agent, share: number): number {
  return Math.floor(charactersIn(modelOf(agent).contextWindow) * share)
}
