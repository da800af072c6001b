// Puts the engine's questions to the user. Each dialog is loaded when it is first needed.
import type { ApprovalAnswer, ApprovalRequest, Host } from '../../engine/events.ts'
import type { Places } from '../../setup/types.ts'
import type { Ui } from './ui.ts'

/** `notify` fires the Notification hooks. */
export function questionsFor(
  ui: Ui,
  places: Places,
  notify: (type: string, message: string) => void,
): Omit<Host, 'emit'> {
  const { dialogs } = ui
  const askUser = async (request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> => {
    if (signal.aborted) return { behavior: 'deny' }
    notify('permission_prompt', `Reins needs your permission to use ${request.tool}`)
    if (request.tool === 'ExitPlanMode') return (await import('./dialogs/plan.ts')).askAboutPlan(ui, request, signal)
    if (request.tool === 'AskUserQuestion')
      return (await import('./dialogs/question.ts')).askQuestions(dialogs, request, signal)
    return (await import('./dialogs/approval.ts')).askApproval(dialogs, request, places, signal)
  }
  return {
    approve: (request, signal) => dialogs.interject(() => askUser(request, signal)),
    elicit: (request, signal) =>
      dialogs.interject(async () => {
        notify('elicitation_dialog', `The MCP server ${request.server} needs your input`)
        return (await import('./dialogs/elicitation.ts')).elicit(dialogs, request, signal)
      }),
    trust: (trust) =>
      dialogs.interject(async () => (await import('./dialogs/trust.ts')).askTrust(dialogs, trust, places)),
    approveServer: (server) =>
      dialogs.interject(async () => (await import('./dialogs/trust.ts')).askAboutServer(dialogs, server, places)),
    confirm: (title) => dialogs.interject(async () => (await import('./dialogs/menu.ts')).confirm(dialogs, { title })),
  }
}
