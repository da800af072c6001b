import type { McpStatus } from '../../extensions/mcp/types.ts'
import type { Effort, Model } from '../../models/types.ts'
import type { PermissionMode } from '../../setup/types.ts'
import type { Task } from '../../tools/tasks.ts'
import type { Todo } from '../../tools/workspace.ts'
import { modelOf } from '../agent/agent.ts'
import type { Runtime } from './runtime.ts'

/** Cheap enough to take for every frame. */
export interface SessionStatus {
  conversationId: string
  transcriptPath: string
  title?: string
  cwd: string
  model: Model
  effort?: Effort
  mode: PermissionMode
  mayBypass: boolean
  contextTokens: number
  costUsd: number
  /** False once a model of unknown price has been used, so that `costUsd` is too low. */
  isCostKnown: boolean
  todos: readonly Todo[]
  tasks: Task[]
  servers(): McpStatus[]
}

export function statusOf({ main, grants, servers }: Runtime): SessionStatus {
  const { conversation, workspace, history, tasks } = main
  return {
    conversationId: conversation.id,
    transcriptPath: conversation.path,
    title: conversation.title,
    cwd: workspace.cwd,
    model: modelOf(main),
    effort: main.turn.effort ?? main.effort,
    mode: grants.mode,
    mayBypass: grants.mayBypass,
    contextTokens: Math.min(history.tokens, modelOf(main).contextWindow),
    costUsd: conversation.ledger.totalUsd,
    isCostKnown: !conversation.ledger.unpriced,
    todos: workspace.todos,
    tasks: tasks.list(),
    servers: () => servers?.statuses() ?? [],
  }
}
