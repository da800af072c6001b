// What Reins asks of a host, over a pipe or within one process.
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { ApprovalAnswer, ApprovalRequest, PermissionUpdate } from '../../engine/events.ts'
import type { Elicitation, ElicitationAnswer } from '../../extensions/mcp/types.ts'
import { PERMISSION_MODES } from '../../setup/types.ts'
import { checked, FLAG, OBJECT, TEXT, TEXTS } from './checked.ts'

export type Question =
  | {
      subtype: 'can_use_tool'
      tool_name: string
      display_name: string
      input: JsonObject
      tool_use_id: string
      permission_suggestions: PermissionUpdate[]
      blocked_path?: string
      decision_reason: string
      agent_id?: string
      description: string
    }
  | { subtype: 'hook_callback'; callback_id: string; input: JsonObject; tool_use_id?: string }
  | { subtype: 'mcp_message'; server_name: string; message: JsonObject }
  | {
      subtype: 'elicitation'
      mcp_server_name: string
      message: string
      mode: Elicitation['mode']
      url?: string
      elicitation_id?: string
      requested_schema?: JsonObject
    }

/** Rejects if the host fails or is gone. The signal says that the answer is no longer wanted. */
export type Ask = (question: Question, signal?: AbortSignal) => Promise<unknown>

const APPROVAL = {
  type: 'object',
  required: ['behavior'],
  properties: {
    behavior: { enum: ['allow', 'deny'] },
    updatedInput: { type: ['object', 'null'] },
    updatedPermissions: { type: ['array', 'null'] },
    message: TEXT,
    interrupt: FLAG,
  },
} as const

const UPDATE = {
  type: 'object',
  required: ['type'],
  properties: {
    type: { enum: ['addRules', 'replaceRules', 'removeRules', 'setMode', 'addDirectories', 'removeDirectories'] },
    destination: { enum: ['session', 'cliArg', 'localSettings', 'projectSettings', 'userSettings'] },
    behavior: { enum: ['allow', 'ask', 'deny'] },
    rules: {
      type: 'array',
      items: { required: ['toolName'], properties: { toolName: TEXT, ruleContent: { type: ['string', 'null'] } } },
    },
    mode: { enum: PERMISSION_MODES },
    directories: TEXTS,
  },
  anyOf: [{ required: ['rules', 'behavior'] }, { required: ['mode'] }, { required: ['directories'] }],
} as const

const ELICITED = {
  type: 'object',
  required: ['action'],
  properties: { action: { enum: ['accept', 'decline', 'cancel'] }, content: OBJECT },
} as const

export function approvalQuestion(request: ApprovalRequest): Question {
  const { tool, input, callId, suggestions, access, decision, subagent, title } = request
  return {
    subtype: 'can_use_tool',
    tool_name: tool,
    display_name: tool,
    input,
    tool_use_id: callId,
    permission_suggestions: suggestions,
    blocked_path: 'path' in access ? access.path : undefined,
    decision_reason: decision.reason,
    agent_id: subagent?.id,
    description: title,
  }
}

/** A malformed permission update is dropped with a warning. Anything else that is malformed throws, and so denies. */
export function approvalIn(reply: unknown, warn: (text: string) => void): ApprovalAnswer {
  const { behavior, message, interrupt, updatedInput, updatedPermissions } = checked(APPROVAL, reply, 'The answer')
  if (behavior === 'deny') return { behavior, message, interrupt }
  const updates = (updatedPermissions ?? []).flatMap((update) => {
    try {
      return { destination: 'session', ...checked(UPDATE, update, 'A permission update') } as PermissionUpdate
    } catch (error) {
      warn((error as Error).message)
      return []
    }
  })
  const isChanged = isObject(updatedInput) && Object.keys(updatedInput).length > 0
  return { behavior, updatedInput: isChanged ? updatedInput : undefined, updatedPermissions: updates }
}

/** A host that cannot answer declines. */
export async function elicitFrom(ask: Ask, request: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer> {
  const { server, message, mode, url, elicitationId, requestedSchema } = request
  const fields = { mcp_server_name: server, elicitation_id: elicitationId, requested_schema: requestedSchema }
  try {
    return checked(ELICITED, await ask({ subtype: 'elicitation', message, mode, url, ...fields }, signal), 'The answer')
  } catch {
    return { action: 'decline' }
  }
}
