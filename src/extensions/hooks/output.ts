// The JSON that a hook prints, read into an answer.

import { describeFaults, type Infer, isObject, type JsonObject, schemaFaults } from '../../base/schema.ts'
import { HOOK_EVENTS, type HookEvent } from '../../setup/hooks/events.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from '../../store/nesting.ts'
import type { Answer } from './types.ts'

const text = { type: 'string' } as const
const object = { type: 'object' } as const
const updatedPermissions = {
  type: 'array',
  items: { type: 'object', properties: { type: text, destination: text }, required: ['type', 'destination'] },
} as const

const OUTPUT = {
  type: 'object',
  properties: {
    continue: { type: 'boolean' },
    stopReason: text,
    systemMessage: text,
    suppressOutput: { type: 'boolean' },
    terminalSequence: text,
    decision: { enum: ['block', 'approve'] },
    reason: text,
    hookSpecificOutput: {
      type: 'object',
      properties: {
        hookEventName: text,
        additionalContext: text,
        permissionDecision: { enum: ['allow', 'deny', 'ask', 'defer'] },
        permissionDecisionReason: text,
        updatedInput: object,
        watchPaths: { type: 'array', items: text },
        decision: {
          type: 'object',
          properties: {
            behavior: { enum: ['allow', 'deny'] },
            message: text,
            updatedInput: object,
            updatedPermissions,
          },
          required: ['behavior'],
        },
      },
      required: ['hookEventName'],
    },
  },
} as const
type Output = Infer<typeof OUTPUT>

/** Fields that belong in `hookSpecificOutput` and are often put beside it. */
const MISPLACED = ['permissionDecision', 'additionalContext', 'updatedInput']
const NO_REASON = 'The hook gave no reason.'
/** Only BEL and the sequences for titles and notifications may reach the terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to check
const HARMLESS_SEQUENCES = /^(\x07|\x1b\](0|1|2|9|99|777);\P{Cc}*(\x07|\x1b\\))+$/u

export function isHookOutput(value: JsonObject): boolean {
  return Object.keys(value).some((key) => Object.hasOwn(OUTPUT.properties, key) || MISPLACED.includes(key))
}

/** Of output that is malformed only a refusal counts, so that a slip neither opens a guard nor grants anything. */
export function readOutput(printed: JsonObject, event: HookEvent): Answer {
  const json = withoutNulls(printed)
  const fault = isTooDeep(json) ? NESTED_TOO_DEEPLY : faultIn(json, event)
  if (!fault) return answerOf(json as Output, event)
  const failure = `printed JSON that is not valid hook output (${fault})`
  return { ...refusalIn(json, event), failure, context: [], output: {} }
}

function answerOf(json: Output, event: HookEvent): Answer {
  const specific: Partial<NonNullable<Output['hookSpecificOutput']>> = json.hookSpecificOutput ?? {}
  const { hookEventName, additionalContext, permissionDecision, permissionDecisionReason, ...others } = specific
  const { decision, updatedInput, ...output } = others
  const answer: Answer = { ...refusalIn(json, event), context: additionalContext ? [additionalContext] : [], output }
  if (!HOOK_EVENTS[event].cannotHalt) answer.systemMessage = json.systemMessage
  if (HARMLESS_SEQUENCES.test(json.terminalSequence ?? '')) answer.output.terminalSequence = json.terminalSequence
  if (event === 'PreToolUse') {
    const behavior = permissionDecision ?? (json.decision === 'approve' ? 'allow' : undefined)
    const reason = permissionDecisionReason ?? json.reason
    if (behavior && behavior !== 'deny') answer.permission = { behavior, reason }
    answer.updatedInput = updatedInput
  }
  if (event === 'PermissionRequest' && decision) {
    const { behavior, message, updatedInput, ...rest } = decision
    if (behavior === 'allow') answer.permission = { behavior }
    Object.assign(answer, { updatedInput, output: { ...answer.output, ...rest } })
  }
  return answer
}

/** Takes nothing on trust about the shape of `json`. `block` is empty for a refusal with no reason. */
function refusalIn(json: JsonObject, event: HookEvent): Pick<Answer, 'block' | 'halt' | 'permission'> {
  const fields = { ...json, ...(isObject(json.hookSpecificOutput) ? json.hookSpecificOutput : {}) }
  const nested = isObject(fields.decision) ? fields.decision : {}
  const verdicts = [json.decision, fields.decision, fields.permissionDecision, nested.behavior]
  const says = (pattern: RegExp): boolean => verdicts.some((word) => typeof word === 'string' && pattern.test(word))
  const reason = firstText(fields.permissionDecisionReason, nested.message, fields.reason)
  const halts = json.continue === false && !HOOK_EVENTS[event].cannotHalt
  return {
    block: says(/^(block|deny)$/i) ? (reason ?? '') : undefined,
    halt: halts ? (firstText(json.stopReason) ?? NO_REASON) : undefined,
    permission: event === 'PreToolUse' && says(/^ask$/i) ? { behavior: 'ask', reason } : undefined,
  }
}

function faultIn(json: JsonObject, event: HookEvent): string | undefined {
  const faults = schemaFaults(OUTPUT, json)
  if (faults.length > 0) return describeFaults(faults).replaceAll('\n', ' ')
  const named = (json as Output).hookSpecificOutput?.hookEventName ?? event
  if (named !== event) return `hookEventName is "${named}", but the event is ${event}`
  const misplaced = json.hookSpecificOutput ? undefined : MISPLACED.find((key) => key in json)
  return misplaced && `"${misplaced}" belongs inside "hookSpecificOutput", beside "hookEventName"`
}

/** Scripts print `null` for a field that they have nothing for. */
function withoutNulls(json: JsonObject): JsonObject {
  const present = Object.entries(json).filter(([, value]) => value !== null)
  const clean = (key: string, value: unknown): unknown =>
    key === 'hookSpecificOutput' && isObject(value) ? withoutNulls(value) : value
  return Object.fromEntries(present.map(([key, value]) => [key, clean(key, value)]))
}

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '')
}
