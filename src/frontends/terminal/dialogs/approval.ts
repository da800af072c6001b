// Asks whether a call may run: what it would do, why that needs asking, and exactly what "always" would save.

import type { ApprovalAnswer, ApprovalRequest, PermissionUpdate } from '../../../engine/events.ts'
import type { Places } from '../../../setup/types.ts'
import { describeUpdates } from '../../shared/permission-text.ts'
import { toolLabel } from '../entries/call.ts'
import { diffRows } from '../entries/diff.ts'
import { shortPath } from '../format.ts'
import { indent, oneLine, paragraph, revealed, shorten, wrap } from '../layout.ts'
import { accent, dim, yellow } from '../style.ts'
import type { Dialogs } from './dialogs.ts'
import type { Framed } from './frame.ts'
import { type Choice, choose } from './menu.ts'
import { askText } from './text-field.ts'

export const STOP: ApprovalAnswer = { behavior: 'deny', message: 'The user refused this call.', interrupt: true }

/** A longer rule would crowd the call itself off the screen, and never match again. */
const MAX_RULE_CHARACTERS = 300

const MAX_REASONS = 4
const DESTINATIONS: Record<PermissionUpdate['destination'], string> = {
  session: 'for this session',
  cliArg: 'for this session',
  localSettings: 'saved in .claude/settings.local.json',
  projectSettings: 'saved in .claude/settings.json',
  userSettings: 'saved in ~/.claude/settings.json',
}

export function askApproval(
  dialogs: Dialogs,
  request: ApprovalRequest,
  places: Places,
  signal: AbortSignal,
): Promise<ApprovalAnswer> {
  const { suggestions, subagent } = request
  const always: Choice<ApprovalAnswer> = {
    label: `Yes, and ${describeUpdates(suggestions)}`,
    detail: [...new Set(suggestions.map(({ destination }) => DESTINATIONS[destination]))].join(', '),
    value: { behavior: 'allow', updatedPermissions: suggestions },
  }
  const question = {
    title: `${questionFor(request, places)}${subagent ? `  (from the ${subagent.type} agent)` : ''}`,
    body: (width: number) => [...reasonRows(request, places, width), '', ...subjectRows(request, width)],
    signal,
  }
  const once: Choice<ApprovalAnswer> = { label: 'Yes', value: { behavior: 'allow' } }
  return askOrRefuse(
    dialogs,
    question,
    suggestions.length > 0 && always.label.length <= MAX_RULE_CHARACTERS ? [once, always] : [once],
    'No, and say what to do instead',
  )
}

/** Adds the choice to refuse with a reason. A refusal without one ends the turn. */
export async function askOrRefuse(
  dialogs: Dialogs,
  question: Framed,
  approvals: readonly Choice<ApprovalAnswer>[],
  refusal: string,
): Promise<ApprovalAnswer> {
  const choices: Choice<ApprovalAnswer | 'refuse'>[] = [...approvals, { label: refusal, value: 'refuse' }]
  for (let selected = 0; ; selected = approvals.length) {
    const answer = await choose(dialogs, { ...question, choices, selected, escape: 'refuse and stop' })
    if (answer !== 'refuse') return answer ?? STOP
    const reason = await askText(dialogs, { ...question, placeholder: 'What should it do instead?' })
    if (reason !== undefined)
      return reason ? { behavior: 'deny', message: `The user refused, and said: ${reason}` } : STOP
  }
}

function questionFor({ access, tool }: ApprovalRequest, places: Places): string {
  switch (access.kind) {
    case 'shell':
      return access.unsandboxed ? 'Run this command outside the sandbox?' : 'Run this command?'
    case 'edit':
    case 'read':
      return `${tool === 'Write' ? 'Write' : access.kind === 'edit' ? 'Edit' : 'Read'} ${shortPath(revealed(access.path), places)}?`
    case 'fetch':
      return 'Fetch this address?'
    default:
      return `Use ${toolLabel(tool)}?`
  }
}

function subjectRows({ access, diff, input }: ApprovalRequest, width: number): string[] {
  if (diff?.length) return diffRows(diff, 'path' in access ? access.path : '', width)
  const text = access.kind === 'shell' ? access.command : access.kind === 'fetch' ? access.url : argumentsOf(input)
  const purpose = access.kind === 'shell' && typeof input.description === 'string' ? input.description : ''
  return indent([
    ...wrap(revealed(text), width - 2).map(accent),
    ...(purpose ? [dim(shorten(oneLine(purpose), width - 2))] : []),
  ])
}

function argumentsOf(input: ApprovalRequest['input']): string {
  const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))
  return (
    Object.entries(input)
      .map(([name, value]) => `${name}: ${show(value)}`)
      .join('\n') || '(no arguments)'
  )
}

function reasonRows({ decision }: ApprovalRequest, places: Places, width: number): string[] {
  const verdicts = [decision, ...(decision.parts ?? [])].filter(({ behavior }) => behavior === 'ask')
  const reasons = verdicts.map(({ reason, rule }) =>
    rule ? reason.replace(rule.origin.file, () => shortPath(rule.origin.file, places)) : reason,
  )
  const text = [...new Set(reasons)].slice(0, MAX_REASONS).join('\n')
  return paragraph(text, width, decision.rule || decision.insistent ? yellow : dim)
}
