// Takes a prompt into the main agent's history: hooks, slash commands and mentions come first.
import { textBlock, textOf } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import type { Agent } from '../agent/agent.ts'
import { brief } from '../context/briefing.ts'
import { deliverNotes } from '../context/notes.ts'
import { ABORTED, type Ending, type Prompt } from '../events.ts'
import { fire } from '../hooks/fire.ts'

export interface SlashCommand {
  name: string
  args: string
  typed: string
}

/** A first word with a second slash in it is a path. */
const SLASH_COMMAND = /^\/([^\s/]+)(?:\s+(.*))?$/s

export function blocksOf({ content }: Prompt): InputBlock[] {
  const blocks = typeof content === 'string' ? [textBlock(content)] : content
  return blocks.filter((block) => block.type !== 'text' || block.text.trim() !== '')
}

/** Hosts put context ahead of the request, so it is the last text that may be a command. */
export function slashCommandIn(prompt: Prompt): SlashCommand | undefined {
  const typed =
    blocksOf(prompt)
      .findLast((block) => block.type === 'text')
      ?.text.trim() ?? ''
  const [, name, args = ''] = SLASH_COMMAND.exec(typed) ?? []
  return name && !prompt.verbatim && !prompt.shell ? { name, args, typed } : undefined
}

export function asksForDeepThought(text: string): boolean {
  return /\bultra ?think\b/i.test(text)
}

/** Resolves to an ending when there is nothing for the model to answer. */
export async function takePrompt(agent: Agent, prompt: Prompt, signal: AbortSignal): Promise<Ending | undefined> {
  const { history, inbox, turn } = agent
  const blocks = blocksOf(prompt)
  const text = textOf(blocks)
  if (blocks.length === 0) return { reason: 'local', failed: true, text: 'The prompt is empty.' }
  // Hooks see piped input too: a guard against secrets must see all that would be sent.
  const content = [...blocks, ...(prompt.attachments ?? [])]
  const { block, halt, context, output } = await fire(agent, 'UserPromptSubmit', { prompt: textOf(content) }, signal)
  const objection = block ?? halt
  if (objection !== undefined)
    return signal.aborted ? ABORTED : { reason: 'hook_stopped', text: `A hook blocked the prompt: ${objection}` }
  if (typeof output.sessionTitle === 'string') agent.conversation.rename(history.transcript, output.sessionTitle)

  await brief(agent)
  deliverNotes(agent)
  if (asksForDeepThought(text)) turn.effort = 'max'
  const command = slashCommandIn(prompt)
  const expansion = command && (await (await import('./expansion.ts')).expand(agent, command, signal))
  if (expansion && expansion.reason !== 'completed') return expansion
  if (!expansion && !prompt.verbatim && text.includes('@')) {
    const { attachMentions } = await import('./mentions.ts')
    await attachMentions(agent, text, signal, true)
  }

  agent.emit({ type: 'prompt', uuid: history.addPrompt(content, prompt.uuid), content })
  inbox.addAll(context)
  if (expansion)
    history.addNote({ text: `The command ran in a subagent, and the user has seen its report:\n${expansion.text}` })
  return expansion
}
