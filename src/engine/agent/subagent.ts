// Runs a subagent: it has its own history and the same loop, and leaves nothing running afterwards.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { positiveInteger } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { textBlock, textOf } from '../../models/blocks.ts'
import type { AgentDefinition, Rule } from '../../setup/types.ts'
import { brief } from '../context/briefing.ts'
import { deliverNotes } from '../context/notes.ts'
import type { Conversation } from '../conversation/conversation.ts'
import { History } from '../conversation/history.ts'
import { recall } from '../conversation/recall.ts'
import { type Restored, restore } from '../conversation/restore.ts'
import type { Ending, SubagentTag } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { runLoop } from '../loop.ts'
import { openHub } from '../session/servers.ts'
import { preloadSkills } from '../skills/use.ts'
import { attachMentions } from '../turn/mentions.ts'
import { type Agent, createAgent, modelNamed } from './agent.ts'
import { type Isolation, isolate } from './worktree.ts'

export interface SubagentTask {
  definition: AgentDefinition
  prompt: string
  callId: string
  /** The id of an earlier subagent, whose history this one continues. */
  resumedId?: string
  /** The prompt is a skill's text, so the files that it names with `@` are attached. */
  hasMentions?: boolean
  model?: string
  isolated?: boolean
  /** Where the earlier subagent left its work. */
  worktree?: Isolation
  /** Granted or forbidden by the skill that it runs. */
  rules?: Rule[]
  outputSchema?: JsonObject
  isJudge?: boolean
}

export interface SubagentReport {
  ending: Ending
  /** Its last words, also when it was stopped short. */
  text: string
  agent: Agent
  durationMs: number
  /** Present if it left work there. */
  worktree?: Isolation
}

const DEFAULT_MAX_RUNNING = 20

/** Throws at once if too many are running. */
export function startSubagent(
  parent: Agent,
  task: SubagentTask,
  signal: AbortSignal,
): { id: string; report: Promise<SubagentReport> } {
  const { conversation, runtime } = parent
  const limit = positiveInteger(runtime.setup.env, 'CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS') ?? DEFAULT_MAX_RUNNING
  const seats = task.isJudge ? 0 : 1
  if (conversation.runningSubagents + seats > limit)
    throw new UserError(`${limit} subagents are running, which is the limit. Wait for one to end.`)
  conversation.runningSubagents += seats
  const tag = { id: task.resumedId ?? `a${randomUUID().slice(0, 8)}`, type: task.definition.name, callId: task.callId }
  const report = runSubagent(parent, task, tag, signal).finally(() => {
    conversation.runningSubagents -= seats
  })
  return { id: tag.id, report }
}

async function runSubagent(
  parent: Agent,
  task: SubagentTask,
  tag: SubagentTag,
  signal: AbortSignal,
): Promise<SubagentReport> {
  const began = performance.now()
  const { runtime, conversation, thinkingBudget } = parent
  const { definition, outputSchema, isJudge } = task
  const model = await modelNamed(parent, task.model ?? definition.model ?? runtime.setup.env.CLAUDE_CODE_SUBAGENT_MODEL)
  const stored = task.resumedId ? storedHistory(conversation, tag.id) : undefined
  const history = new History(conversation.subagentTranscript(tag.id, stored?.leaf))
  if (stored) history.adopt(stored.prefix, stored.items)
  const worktree = await worktreeFor(parent, task, tag.id)
  const effort = definition.effort ?? parent.effort
  const seed = {
    runtime,
    conversation,
    history,
    model,
    effort,
    thinkingBudget,
    definition,
    parent,
    tag,
    outputSchema,
    isJudge,
  }
  const agent = createAgent(seed, worktree?.path ?? parent.workspace.root)
  if (stored) recall(agent, stored)
  // In the background it may outlast the parent's turn, and what a skill forbade there must still hold.
  agent.turn.rules = [...parent.turn.rules.filter(({ behavior }) => behavior === 'deny'), ...(task.rules ?? [])]
  const ending = await runTask(agent, task, signal)
    .finally(() => release(agent))
    .catch(async (error) => {
      await worktree?.removeIfUntouched()
      throw error
    })
  const isKept = worktree && !(await worktree.removeIfUntouched())
  const lastWords = history.items.findLast(({ kind, message }) => kind === 'reply' && textOf(message.content))
  const text = ending.reason === 'completed' ? ending.text : textOf(lastWords?.message.content ?? '')
  return {
    ending,
    text,
    agent,
    durationMs: Math.round(performance.now() - began),
    worktree: isKept ? worktree : undefined,
  }
}

/** A finished subagent's history is kept on disk alone, as a long session may start hundreds of them. */
function storedHistory(conversation: Conversation, id: string): Restored {
  const path = conversation.subagentPath(id)
  if (!existsSync(path)) throw new UserError(`The subagent ${id} has no stored transcript, so it cannot be resumed.`)
  return restore(path)
}

/** The parent may have merged and removed the earlier worktree. */
async function worktreeFor(
  parent: Agent,
  { isolated, worktree }: SubagentTask,
  id: string,
): Promise<Isolation | undefined> {
  if (worktree && existsSync(worktree.path)) return worktree
  return isolated ? isolate(parent, `agent-${id}`) : undefined
}

async function runTask(agent: Agent, task: SubagentTask, signal: AbortSignal): Promise<Ending> {
  const { definition, prompt } = task
  if (definition.mcpServers.length > 0) agent.servers = await openHub(agent.runtime, definition.mcpServers)
  await brief(agent)
  if (definition.tools?.length && agent.history.prefix?.tools.length === 0) {
    throw new UserError(
      `None of the tools of the agent "${definition.name}" is available: ${definition.tools.map(({ text }) => text).join(', ')}.`,
    )
  }
  await preloadSkills(agent, definition, signal)
  agent.inbox.addAll((await fire(agent, 'SubagentStart', { agent_type: definition.name }, signal)).context)
  if (task.hasMentions) await attachMentions(agent, prompt, signal)
  deliverNotes(agent)
  agent.history.addPrompt([textBlock(prompt)])
  return runLoop(agent, { signal, maxTurns: definition.maxTurns })
}

async function release({ tasks, servers, history }: Agent): Promise<void> {
  await Promise.all([tasks.stopAll(), servers?.close()])
  history.transcript.close()
}
