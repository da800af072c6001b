// The engine's questions as permission requests, the one kind of question that every editor can show.
import { randomUUID } from 'node:crypto'
import type { PermissionOption, PermissionOptionKind, ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { ApprovalAnswer, ApprovalRequest } from '../../engine/events.ts'
import type { PermissionMode, Trust } from '../../setup/types.ts'
import { describeUpdates, speltOut } from '../shared/permission-text.ts'
import { describeCall, diffContent, fenced, textContent } from './calls.ts'

/** Resolves to the id of the option chosen, or to `undefined` if the question was cancelled. */
export type Ask = (toolCall: ToolCallUpdate, options: PermissionOption[]) => Promise<string | undefined>

type Choice<T> = [name: string, kind: PermissionOptionKind, value: T]

interface Question {
  question: string
  options: { label: string; description?: string }[]
}

const CANCELLED: ApprovalAnswer = { behavior: 'deny', interrupt: true }

export async function approve(ask: Ask, request: ApprovalRequest): Promise<ApprovalAnswer> {
  const { callId, tool, input, title, access, decision, diff } = request
  const call = { id: callId, name: tool, input }
  const shown = describeCall(call, title)
  if (tool === 'AskUserQuestion') return answerQuestions(ask, shown, request)
  if (tool === 'ExitPlanMode')
    return (
      (await choose(ask, { ...shown, content: [textContent(String(input.plan ?? ''))] }, PLAN_CHOICES)) ?? CANCELLED
    )
  // A title may be cut short, and the user must see all that they allow.
  const subject =
    access.kind === 'edit'
      ? diffContent(call, diff)
      : [textContent(exactly(access.kind === 'shell' ? access.command : JSON.stringify(input, null, 2)))]
  const content = [...subject, textContent(exactly(decision.reason))]
  return (await choose(ask, { ...shown, status: 'pending', content }, callChoices(request))) ?? CANCELLED
}

export function askTrust(ask: Ask, { items }: Trust, root: string): Promise<boolean> {
  const summaries = items.map(({ summary }) => summary).join('\n')
  return confirm(ask, `Trust ${root}? It runs or grants what follows.`, summaries)
}

export async function confirm(ask: Ask, title: string, details?: string): Promise<boolean> {
  const content = details ? [textContent(exactly(details))] : []
  const choices: Choice<boolean>[] = [
    ['Yes', 'allow_once', true],
    ['No', 'reject_once', false],
  ]
  return (await choose(ask, { toolCallId: randomUUID(), title, kind: 'other', content }, choices)) ?? false
}

function callChoices({ suggestions }: ApprovalRequest): Choice<ApprovalAnswer>[] {
  const once: Choice<ApprovalAnswer> = ['Allow', 'allow_once', { behavior: 'allow' }]
  const always: Choice<ApprovalAnswer> = [
    `Allow, and ${describeUpdates(suggestions)}`,
    'allow_always',
    { behavior: 'allow', updatedPermissions: suggestions },
  ]
  return [once, ...(suggestions.length > 0 ? [always] : []), ['Refuse', 'reject_once', { behavior: 'deny' }]]
}

const PLAN_CHOICES: Choice<ApprovalAnswer>[] = [
  ['Go ahead, and ask before each edit', 'allow_once', goAhead('default')],
  ['Go ahead, and accept its edits', 'allow_always', goAhead('acceptEdits')],
  ['Keep planning', 'reject_once', { behavior: 'deny', message: 'The user wants to go on planning.' }],
]

function goAhead(mode: PermissionMode): ApprovalAnswer {
  return { behavior: 'allow', updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }] }
}

async function answerQuestions(ask: Ask, shown: ToolCallUpdate, { input }: ApprovalRequest): Promise<ApprovalAnswer> {
  const answers: Record<string, string> = {}
  for (const { question, options } of input.questions as Question[]) {
    const choices = options.map(({ label }): Choice<string> => [label, 'allow_once', label])
    const meanings = options.flatMap(({ label, description }) => (description ? `- ${label}: ${description}` : []))
    const toolCall = { ...shown, title: question, content: [textContent(meanings.join('\n'))] }
    const answer = await choose(ask, toolCall, [...choices, ['None of these', 'reject_once', 'None of these']])
    if (answer === undefined) return CANCELLED
    answers[question] = answer
  }
  return { behavior: 'allow', updatedInput: { ...input, answers } }
}

async function choose<T>(ask: Ask, toolCall: ToolCallUpdate, choices: readonly Choice<T>[]): Promise<T | undefined> {
  const options = choices.map(([name, kind], index) => ({ optionId: String(index), name, kind }))
  const chosen = await ask(toolCall, options)
  return choices[options.findIndex(({ optionId }) => optionId === chosen)]?.[2]
}

function exactly(text: string): string {
  return fenced(speltOut(text))
}
