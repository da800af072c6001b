// Serves any model that Reins can name, in the Messages format, so that the peers can use it too.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { isThinking } from '../src/models/blocks.ts'
import { createModels } from '../src/models/models.ts'
import type { Message } from '../src/models/types.ts'
import type { Json } from '../test/support/json-lines.ts'
import { blocksOf } from '../test/support/model/content.ts'
import { type ModelRequest, type ModelServer, startModelServer } from '../test/support/model/server.ts'
import { httpError, type Step } from '../test/support/model/steps.ts'

export async function hostModel(name: string): Promise<ModelServer> {
  const reinsDir = process.env.REINS_HOME ?? join(homedir(), '.reins')
  const models = createModels({ env: process.env, cwd: process.cwd(), reinsDir, model: name })
  const model = await models.main()

  async function next({ format, body }: ModelRequest): Promise<Step> {
    const { system, messages, tools }: Json = format.read(body)
    const signal = new AbortController().signal
    const outcome = await models.ask(model, { system, tools, messages: messages.map(plainMessage), signal })
    if (!outcome.ok) return httpError(400, { message: outcome.failure.message })
    const { content, stopReason, usage } = outcome.reply
    return { blocks: content.filter((block) => !isThinking(block)), stopReason, usage: { ...usage } }
  }

  const onOther = () => ({ data: [{ id: name, context_length: model.contextWindow }] })
  return startModelServer({ next, onOther, onProblem: console.error })
}

/** Reins places its own cache markers. */
function plainMessage({ role, content }: Json): Message {
  const blocks = blocksOf(content).map(({ cache_control, ...block }): Json => block)
  return { role: role === 'assistant' ? role : 'user', content: blocks }
}
