// What happens as a conversation opens and closes, and as the session around it ends.
import type { Agent } from '../agent/agent.ts'
import type { StartSource } from '../conversation/conversation.ts'
import { fire } from '../hooks/fire.ts'
import { afterChanges } from '../undo.ts'
import { type Runtime, warn } from './runtime.ts'

export type EndReason = 'clear' | 'resume' | 'prompt_input_exit' | 'other'

/** Resolves to what a SessionStart hook or the agent's definition wants said first. */
export async function enterConversation(main: Agent, source: StartSource): Promise<string | undefined> {
  const { conversation, history, inbox, definition } = main
  const { context, output } = await fire(main, 'SessionStart', { source, session_title: conversation.title })
  inbox.addAll(context)
  if (typeof output.sessionTitle === 'string') conversation.rename(history.transcript, output.sessionTitle)
  if (definition?.skills.length) {
    const { preloadSkills } = await import('../skills/use.ts')
    await preloadSkills(main, definition, new AbortController().signal)
  }
  if (source !== 'startup') return undefined
  return typeof output.initialUserMessage === 'string' ? output.initialUserMessage : definition?.initialPrompt
}

export async function leaveConversation(main: Agent, reason: EndReason): Promise<void> {
  main.inbox.onWake = undefined
  await main.tasks.stopAll()
  await fire(main, 'SessionEnd', { reason })
  await afterChanges(main)
  main.history.transcript.close()
  main.conversation.close()
}

export async function stopServices(runtime: Runtime): Promise<void> {
  const { worktree, fileWatcher, servers, languageServers, sandbox } = runtime
  fileWatcher?.close()
  const holdsWork = worktree && !(await worktree.removeIfUntouched())
  if (holdsWork) warn(runtime, `The work is in the worktree ${worktree.path}.`)
  await Promise.all([servers, languageServers, sandbox, await runtime.hookRunner].map((each) => each?.close()))
}
