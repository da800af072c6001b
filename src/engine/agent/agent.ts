// One agent: the main one, a subagent, or the judge behind an agent hook. All run the same loop.

import { randomUUID } from 'node:crypto'
import { isInside } from '../../base/paths.ts'
import type { JsonObject } from '../../base/schema.ts'
import { agentMemory } from '../../extensions/agents/memory.ts'
import { Instructions } from '../../extensions/instructions/instructions.ts'
import { isMemoryOn } from '../../extensions/instructions/memory-index.ts'
import type { McpHub, McpOffer } from '../../extensions/mcp/types.ts'
import type { Effort, Model, StopReason, ToolUseBlock, Usage } from '../../models/types.ts'
import { mayRead, readsFreely } from '../../permissions/read-check.ts'
import type { AgentDefinition, Rule, Skill } from '../../setup/types.ts'
import { type Task, Tasks } from '../../tools/tasks.ts'
import { createWorkspace, type Workspace } from '../../tools/workspace.ts'
import type { Conversation } from '../conversation/conversation.ts'
import type { History } from '../conversation/history.ts'
import { noUsage } from '../conversation/ledger.ts'
import type { EngineEvent, SubagentTag } from '../events.ts'
import { policyOf, workingDirs } from '../gate/policy.ts'
import type { Runtime } from '../session/runtime.ts'
import type { Assignment } from './delegation.ts'
import { Inbox } from './inbox.ts'

export interface AgentSeed {
  readonly runtime: Runtime
  readonly conversation: Conversation
  readonly history: History
  model: Model
  effort?: Effort
  thinkingBudget?: number
  readonly definition?: AgentDefinition
  readonly parent?: Agent
  readonly tag?: SubagentTag
  /** It runs an `agent` hook, and so must not set off other `prompt` or `agent` hooks. */
  readonly isJudge?: boolean
  /** The agent must end by handing over a value of this shape. */
  readonly outputSchema?: JsonObject
  /** Servers of its own, besides those of its parent. */
  servers?: McpHub
}

export interface Agent extends AgentSeed {
  readonly workspace: Workspace
  readonly instructions: Instructions
  readonly inbox: Inbox
  readonly tasks: Tasks
  /** Skills found below the launch folder, by the folder that was looked in. */
  readonly nestedSkills: Map<string, Skill[]>
  /** The MCP tools and notices that it was last offered, one entry for each hub. */
  offers: McpOffer[]
  /** The subagents that it has started and that have ended, by id. It may resume those. */
  readonly finished: Map<string, Assignment>
  memory?: { directory: string; prompt: string }
  turn: Turn
  emit(event: EngineEvent): void
}

/** What lasts from a prompt to the end of its answer. */
export interface Turn {
  /** The id of the prompt, and its text, to name a checkpoint by. */
  id: string
  label: string
  /** Set by skills and by `ultrathink`. */
  rules: Rule[]
  model?: Model
  effort?: Effort
  steps: number
  stopReason?: StopReason
  toolCalls: number
  usage: Usage
  denials: ToolUseBlock[]
  /** The last call and its error, if it failed. */
  lastFailure?: string
  /** Holds the value once StructuredOutput has accepted one. */
  output?: { value: unknown }
  outputAttempts: number
}

export function newTurn(label = '', id: string = randomUUID()): Turn {
  return { id, label, rules: [], steps: 0, toolCalls: 0, usage: noUsage(), denials: [], outputAttempts: 0 }
}

export function createAgent(seed: AgentSeed, root: string): Agent {
  const { runtime, tag, parent, definition } = seed
  // A subagent's `cd` never carries over.
  const mayStayIn = (folder: string): boolean => !parent && workingDirs(agent).some((dir) => isInside(dir, folder))
  const readCheck = {
    mayRead: (path: string) => mayRead(path, policyOf(agent)),
    readsFreely: (path: string) => readsFreely(path, policyOf(agent)),
  }
  const agent: Agent = {
    ...seed,
    workspace: createWorkspace(root, mayStayIn),
    instructions: new Instructions(() => runtime.setup, readCheck, root),
    inbox: new Inbox(),
    tasks: new Tasks((task) => reportTask(agent, task)),
    nestedSkills: new Map(),
    finished: new Map(),
    offers: [],
    turn: newTurn(),
    emit: (event) => runtime.host.emit(tag ? { ...event, subagent: tag } : event),
  }
  if (definition && isMemoryOn(runtime.setup))
    agent.memory = agentMemory(definition, runtime.setup.places, readCheck.mayRead)
  return agent
}

/** The agent, then its parent, and so on up to the main one. */
export function lineage(agent: Agent): Agent[] {
  return agent.parent ? [agent, ...lineage(agent.parent)] : [agent]
}

export function modelOf(agent: Agent): Model {
  return agent.turn.model ?? agent.model
}

/** Resolves a name that a skill, an agent or a hook gave. */
export function modelNamed(agent: Agent, name: string | undefined): Promise<Model> | Model {
  const { runtime } = agent
  return name && name !== 'inherit' ? runtime.models.resolve(name, runtime.main.model) : modelOf(agent)
}

function reportTask(agent: Agent, task: Task): void {
  agent.emit({ type: 'task', task })
  if (task.status === 'running') return
  const text = `Background task ${task.id} (${task.description}) has ${task.status}.\n${task.summary}`
  const urgency = task.type === 'local_bash' ? 'wake' : 'answer'
  agent.inbox.add({ text }, task.status === 'stopped' ? undefined : urgency)
}
