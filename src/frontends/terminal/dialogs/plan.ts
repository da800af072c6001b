import type { ApprovalAnswer, ApprovalRequest } from '../../../engine/events.ts'
import type { PermissionMode } from '../../../setup/types.ts'
import { answerEntries } from '../entries/answer.ts'
import type { Ui } from '../ui.ts'
import { askOrRefuse } from './approval.ts'

/** The plan goes into the transcript, where it can be read at any length and found again. */
export function askAboutPlan(
  { dialogs, transcript }: Ui,
  { input }: ApprovalRequest,
  signal: AbortSignal,
): Promise<ApprovalAnswer> {
  for (const entry of answerEntries(String(input.plan ?? ''))) transcript.add(entry)
  const goAhead = (mode: PermissionMode): ApprovalAnswer => ({
    behavior: 'allow',
    updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }],
  })
  const approvals = [
    { label: 'Yes, and accept its edits', value: goAhead('acceptEdits') },
    { label: 'Yes, and ask before each edit', value: goAhead('default') },
  ]
  return askOrRefuse(dialogs, { title: 'Go ahead with this plan?', signal }, approvals, 'No, keep planning')
}
