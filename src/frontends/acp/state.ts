// What an editor shows beside the conversation: the mode, the commands, the plan and the context used.
import type { SessionModeState, SessionUpdate } from '@agentclientprotocol/sdk'
import type { SessionOptions } from '../../engine/events.ts'
import type { Runtime } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import type { SessionStatus } from '../../engine/session/status.ts'
import { type CommandInfo, commandsOf } from '../../engine/turn/commands.ts'
import { PERMISSION_MODES, type PermissionMode } from '../../setup/types.ts'

const MODES: Record<PermissionMode, { name: string; description: string }> = {
  default: { name: 'Ask', description: 'Asks before edits and commands that no rule allows' },
  acceptEdits: { name: 'Accept edits', description: 'Edits files in the project without asking' },
  plan: { name: 'Plan', description: 'Reads and plans, and changes nothing' },
  dontAsk: { name: 'Do not ask', description: 'Refuses whatever no rule allows' },
  bypassPermissions: { name: 'Bypass permissions', description: 'Runs whatever no rule forbids' },
}

/** Not offered: they start a conversation with a new id, and the editor would still hold the old one. */
export const CLEARING_COMMANDS = ['clear', 'reset', 'new']

export function editorCommands(runtime: Runtime): CommandInfo[] {
  return commandsOf(runtime).filter(({ name, origin }) => origin || !CLEARING_COMMANDS.includes(name))
}

/** Of a session, or of one that has yet to start. */
export function modesOf(source: SessionStatus | SessionOptions): SessionModeState {
  const currentModeId = 'mode' in source ? source.mode : (source.permissionMode ?? 'default')
  const mayBypass = 'mode' in source ? source.mayBypass : source.allowBypass || currentModeId === 'bypassPermissions'
  const offered = PERMISSION_MODES.filter((mode) => mayBypass || mode !== 'bypassPermissions')
  return { currentModeId, availableModes: offered.map((id) => ({ id, ...MODES[id] })) }
}

export function stateUpdates(session: Session): SessionUpdate[] {
  const { mode, todos, contextTokens, model, costUsd, isCostKnown } = session.status()
  return [
    { sessionUpdate: 'current_mode_update', currentModeId: mode },
    {
      sessionUpdate: 'available_commands_update',
      availableCommands: editorCommands(session.runtime).map(({ name, description, argumentHint }) => ({
        name,
        description,
        input: argumentHint ? { hint: argumentHint } : undefined,
      })),
    },
    { sessionUpdate: 'plan', entries: todos.map(({ content, status }) => ({ content, status, priority: 'medium' })) },
    {
      sessionUpdate: 'usage_update',
      used: contextTokens,
      size: model.contextWindow,
      cost: isCostKnown ? { amount: costUsd, currency: 'USD' } : undefined,
    },
  ]
}
