// Ollama and LM Studio cut a prompt that is too long and answer as if they had read it all. Their token counts tell.
import { estimateTokens } from '../base/text.ts'
import { textOf } from './blocks.ts'
import { ModelError } from './failures.ts'
import { promptTokens } from './price.ts'
import { servedWindow } from './servers.ts'
import { setWindow, type Target } from './target.ts'
import type { Block, Message, ModelRequest, Reply } from './types.ts'

interface Size {
  /** No tokenizer needs fewer tokens than there are words. */
  least: number
  likely: number
}

/** No window is smaller, so a lower count is a server that does not count. */
const SMALLEST_WINDOW = 1000
const ESTIMATE_MARGIN = 1.1

const FIXES: Readonly<Record<string, string>> = {
  ollama: 'Start Ollama with OLLAMA_CONTEXT_LENGTH=65536, or set num_ctx for the model.',
  lmstudio: 'Load the model with a larger context length.',
}
const GENERAL_FIX = "Raise the server's context length (in Ollama, OLLAMA_CONTEXT_LENGTH or num_ctx)."

const sizes = new WeakMap<Message, Size>()

export async function checkPromptWasRead(reply: Reply, target: Target, request: ModelRequest): Promise<void> {
  const read = promptTokens(reply.usage)
  // llama.cpp reports an overflow as an error.
  if (read < SMALLEST_WINDOW || target.provider.server === 'llamacpp') return
  const { provider, keys, options } = target
  if (!target.hasAnswered && (provider.server === 'ollama' || provider.server === 'lmstudio')) {
    // They load a model on its first request, and only then know its window.
    const served = await servedWindow({ provider, keys, env: options.env }, target.model.id)
    if (served && served < target.model.contextWindow) setWindow(target, served)
  }

  const sent = sizeOfRequest(request)
  const roundSize = 2 ** Math.round(Math.log2(read))
  const limit = Math.abs(read - roundSize) <= 8 ? roundSize : target.model.contextWindow
  const overran = read <= limit + 8 && sent.likely > limit * ESTIMATE_MARGIN
  if (!overran && read >= sent.least) return

  const contextWindow = overran ? limit : 2 ** Math.ceil(Math.log2(read))
  const text = `${provider.name} silently truncated the prompt: it read ${read} tokens of about ${sent.likely}, so its context window is about ${contextWindow}. ${FIXES[provider.server ?? ''] ?? GENERAL_FIX}`
  request.onProgress?.({ type: 'notice', text })
  throw new ModelError('context_overflow', text, { contextWindow })
}

function sizeOfRequest({ system, tools, messages }: ModelRequest): Size {
  const total = sizeOf(system)
  // Not part of `least`: a chat template may leave the tools out.
  total.likely += estimateTokens(JSON.stringify(tools))
  for (const message of messages) {
    const size = sizes.get(message) ?? sizeOf(message.content.map(promptText).join('\n'))
    sizes.set(message, size)
    total.least += size.least
    total.likely += size.likely
  }
  return total
}

function promptText(block: Block): string {
  return textOf(block.type === 'tool_result' ? block.content : [block])
}

function sizeOf(text: string): Size {
  return { least: text.match(/\w{1,24}/g)?.length ?? 0, likely: estimateTokens(text) }
}
