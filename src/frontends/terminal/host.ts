// Puts the engine's questions to the user. Each dialog is loaded when it is first needed.
import type { ApprovalAnswer, ApprovalRequest, Host } from '../../engine/events.ts'
import type { Places } from '../../setup/types.ts'
import type { Attention } from './attention.ts'
import type { Ui } from './ui.ts'

/** The answer to a question that has been settled while it waited for its turn. */
type Known<T> = () => Promise<T | undefined>

/** There is no `attention` until the session is open. */
export function questionsFor(ui: Ui, places: Places, attention: () => Attention | undefined): Omit<Host, 'emit'> {
  const { dialogs } = ui
  const ask = <T>(type: string, message: string, converse: () => Promise<T>, known?: Known<T>): Promise<T> =>
    dialogs.interject(async () => (await known?.()) ?? attention()?.during(type, message, converse()) ?? converse())
  const permit = <T>(subject: string, converse: () => Promise<T>, known?: Known<T>): Promise<T> =>
    ask('permission_prompt', `Reins needs your permission to use ${subject}`, converse, known)
  return {
    approve: (request, signal, isNowAllowed) =>
      permit<ApprovalAnswer>(
        request.tool,
        () => approve(ui, request, places, signal),
        async () => ((await isNowAllowed()) ? { behavior: 'allow' } : undefined),
      ),
    elicit: (request, signal) =>
      ask(
        request.url ? 'elicitation_url_dialog' : 'elicitation_dialog',
        `The MCP server ${request.server} needs your input`,
        async () => (await import('./dialogs/elicitation.ts')).elicit(ui, request, signal),
      ),
    trust: (trust) =>
      permit("this project's config", async () =>
        (await import('./dialogs/trust.ts')).askTrust(dialogs, trust, places),
      ),
    approveServer: (server) =>
      permit(server.name, async () => (await import('./dialogs/trust.ts')).askAboutServer(dialogs, server, places)),
    confirm: (title) =>
      ask('permission_prompt', title, async () => (await import('./dialogs/menu.ts')).confirm(dialogs, { title })),
  }
}

async function approve(ui: Ui, request: ApprovalRequest, places: Places, signal: AbortSignal): Promise<ApprovalAnswer> {
  if (signal.aborted) return { behavior: 'deny' }
  switch (request.tool) {
    case 'ExitPlanMode':
      return (await import('./dialogs/plan.ts')).askAboutPlan(ui, request, signal)
    case 'AskUserQuestion':
      return (await import('./dialogs/question.ts')).askQuestions(ui.dialogs, request, signal)
    default:
      return (await import('./dialogs/approval.ts')).askApproval(ui.dialogs, request, places, signal)
  }
}
