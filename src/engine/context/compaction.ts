// Replaces a history with its summary, and brings back whole what a summary must not paraphrase.
import { isOn } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { headAndTail } from '../../base/text.ts'
import { textBlock } from '../../models/blocks.ts'
import type { Agent } from '../agent/agent.ts'
import { type Item, tokensIn } from '../conversation/history.ts'
import { fire } from '../hooks/fire.ts'
import { waiting } from '../undo.ts'
import { brief, currentPrefix } from './briefing.ts'
import { learnAround } from './nearby.ts'
import { deliverNotes } from './notes.ts'
import { summarise } from './summary.ts'
import { shareOfWindow } from './window.ts'

export interface CompactionRequest {
  trigger: 'manual' | 'auto'
  focus?: string
  /** How often the provider has just refused this history as too long. */
  overflows: number
}

/** Resolves to the reason if it was not to be done, and throws `UserError` if it failed. The history is then as it was. */
export async function compact(
  agent: Agent,
  request: CompactionRequest,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { history, runtime, inbox } = agent
  const { trigger, focus, overflows } = request
  if (isOn(runtime.setup.env, 'DISABLE_COMPACT')) return 'Compaction is turned off by DISABLE_COMPACT.'
  if (history.items.every(({ kind }) => kind === 'note')) return 'There is nothing to compact yet.'
  const { block, context } = await fire(agent, 'PreCompact', { trigger, custom_instructions: focus ?? null }, signal)
  if (block !== undefined) return `A PreCompact hook stopped the compaction: ${block}`

  agent.emit({ type: 'compacting' })
  const wishes = [focus, ...context].filter(Boolean).join('\n')
  const summary = await waiting(agent, summarise(agent, { focus: wishes, fitsWindow: overflows === 0 }, signal))
  if (!summary.ok) throw new UserError(`Compaction failed: ${summary.reason}`)

  const { items } = history
  const tokensBefore = Number.isFinite(history.tokens)
    ? history.tokens
    : tokensIn(items.flatMap(({ message }) => message.content))
  const room = shareOfWindow(agent, 0.25 / 2 ** Math.max(0, overflows - 1))
  history.restart({ trigger, preTokens: tokensBefore }, agent.conversation.ledger.totalUsd, await currentPrefix(agent))
  // First, so that a crash in what follows cannot lose it.
  history.addSummary(summaryMessage(agent, headAndTail(summary.text, room)))
  await brief(agent, 'compact')
  for (const path of new Set(items.flatMap(({ trigger }) => trigger ?? []))) await learnAround(agent, path)
  restoreSkills(agent, items, room)
  if (!agent.parent) inbox.addAll((await fire(agent, 'SessionStart', { source: 'compact' }, signal)).context)
  deliverNotes(agent)
  if (trigger === 'auto') restoreUnanswered(agent, items, room)

  history.tokensAfterCompaction = history.tokens
  agent.emit({ type: 'compacted', trigger, tokensBefore })
  await fire(agent, 'PostCompact', { trigger, compact_summary: summary.text }, signal)
  return undefined
}

function summaryMessage({ workspace }: Agent, summary: string): string {
  const todos = workspace.todos.map(({ status, content }) => `- [${status}] ${content}`).join('\n')
  const opening = 'The conversation so far no longer fits, so here is its summary. Carry on from it without recapping.'
  return [opening, summary, todos && `Your to-do list:\n${todos}`].filter(Boolean).join('\n\n')
}

/** Newest first, for as long as there is room. A skill is never cut. */
function restoreSkills({ history }: Agent, items: readonly Item[], room: number): void {
  const latest = new Map(items.filter(({ topic }) => topic?.startsWith('skill:')).map((item) => [item.topic, item]))
  let left = room
  for (const { kind, message, topic } of [...latest.values()].reverse()) {
    left -= JSON.stringify(message.content).length
    if (left >= 0) history.add({ kind, message, topic })
    else history.addNote({ text: `You were using ${topic}, which no longer fits. Load it again if you need it.` })
  }
}

/** A prompt that the model has not answered yet goes on in the user's own words. */
function restoreUnanswered({ history }: Agent, items: readonly Item[], room: number): void {
  const unanswered = items.slice(items.findLastIndex(({ kind }) => kind === 'reply') + 1)
  for (const { message } of unanswered.filter(({ kind }) => kind === 'prompt')) {
    history.addPrompt(
      message.content.map((block) => (block.type === 'text' ? textBlock(headAndTail(block.text, room * 2)) : block)),
    )
  }
}
