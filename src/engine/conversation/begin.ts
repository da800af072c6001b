import { agentNamed } from '../../extensions/agents/available.ts'
import { EFFORTS, type Model } from '../../models/types.ts'
import type { AgentDefinition, Setup } from '../../setup/types.ts'
import { createAgent } from '../agent/agent.ts'
import type { SessionOptions } from '../events.ts'
import type { Runtime } from '../session/runtime.ts'
import { Conversation } from './conversation.ts'
import { History } from './history.ts'

export type Beginning = Pick<SessionOptions, 'resume' | 'resumeAt' | 'fork' | 'conversationId' | 'title'> & {
  model: Model
}

export async function beginConversation(runtime: Runtime, beginning: Beginning): Promise<void> {
  const { resume, conversationId, model, title } = beginning
  if (resume) {
    await (await import('./resume.ts')).resumeConversation(runtime, resume, beginning)
  } else {
    const conversation = new Conversation(runtime, { id: conversationId })
    installMain(runtime, conversation, new History(conversation.mainTranscript()), model)
  }
  if (title) runtime.main.conversation.rename(runtime.main.history.transcript, title)
}

export function installMain(runtime: Runtime, conversation: Conversation, history: History, model: Model): void {
  const { options, setup } = runtime
  const { settings, places } = setup
  const definition = mainDefinition(options, setup)
  const forced = EFFORTS.find((level) => level === setup.env.CLAUDE_CODE_EFFORT_LEVEL?.toLowerCase())
  const effort = forced ?? options.effort ?? definition?.effort ?? settings.effortLevel
  const thinkingBudget = options.thinkingBudget ?? (settings.alwaysThinkingEnabled === false ? 0 : undefined)
  const seed = {
    runtime,
    conversation,
    history,
    model,
    effort,
    thinkingBudget,
    definition,
    outputSchema: options.outputSchema,
  }
  runtime.main = createAgent(seed, runtime.worktree?.path ?? places.launchDir)
}

export function mainDefinition(options: SessionOptions, setup: Setup): AgentDefinition | undefined {
  const name = options.agent ?? setup.settings.agent
  return name ? agentNamed(setup, name) : undefined
}
