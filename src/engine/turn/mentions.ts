// Attaches what a text names with `@`: files, folders, agents and servers' resources.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../base/errors.ts'
import { absolutePath } from '../../base/paths.ts'
import { availableAgents } from '../../extensions/agents/available.ts'
import { findMentions } from '../../extensions/instructions/mentions.ts'
import { textOf } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import { bareRule } from '../../permissions/patterns.ts'
import { mayRead, readsFreely } from '../../permissions/read-check.ts'
import { readTool } from '../../tools/read.ts'
import type { Agent } from '../agent/agent.ts'
import { learnAround } from '../context/nearby.ts'
import { capped } from '../gate/cap.ts'
import { deniesServer, policyOf } from '../gate/policy.ts'
import { warn } from '../session/runtime.ts'
import { toolContext } from '../tools/context.ts'

const MAX_MENTIONS = 50
const MAX_FOLDER_ENTRIES = 500
const LINE_RANGE = /#L?(\d+)(?:-L?(\d+))?$/

/** Only what the user typed may reach outside the working folders: other text could come from anyone. */
export async function attachMentions(agent: Agent, text: string, signal: AbortSignal, isTyped = false): Promise<void> {
  let attached = 0
  for (const mention of new Set(findMentions(text))) {
    try {
      const content =
        agentRequest(agent, mention) ??
        (await resource(agent, mention, signal)) ??
        (await file(agent, mention, signal, isTyped))
      if (content === undefined) continue
      const shown = capped(agent, { id: `mention_${Date.now()}_${attached}`, tool: readTool }, { content }).content
      const media = typeof shown === 'string' ? [] : shown.filter((block) => block.type !== 'text')
      agent.inbox.add({ text: `@${mention}:\n${textOf(shown)}`, media })
    } catch (error) {
      warn(agent.runtime, `@${mention} was not attached: ${messageOf(error)}`)
    }
    if (++attached === MAX_MENTIONS) return warn(agent.runtime, `Only the first ${MAX_MENTIONS} mentions are attached.`)
  }
}

function agentRequest({ runtime }: Agent, mention: string): string | undefined {
  const name = (/^agent-(.+)$/.exec(mention) ?? /^(.+) \(agent\)$/.exec(mention))?.[1]
  const isKnown = availableAgents(runtime.setup).some((definition) => definition.name === name)
  return isKnown ? `Hand this task to the agent type "${name}", with the Agent tool.` : undefined
}

function resource(agent: Agent, mention: string, signal: AbortSignal): Promise<InputBlock[]> | undefined {
  const { runtime } = agent
  const server = runtime.servers?.statuses().find(({ name }) => mention.startsWith(`${name}:`))?.name
  if (server && deniesServer(agent, server)) throw new Error('a permission rule denies that server.')
  return server ? runtime.servers?.readResource(server, mention.slice(server.length + 1), signal) : undefined
}

async function file(
  agent: Agent,
  mention: string,
  signal: AbortSignal,
  isTyped: boolean,
): Promise<string | InputBlock[] | undefined> {
  const [, first, last = first] = LINE_RANGE.exec(mention) ?? []
  const path = absolutePath(mention.replace(LINE_RANGE, ''), agent.workspace.cwd, agent.runtime.setup.places.home)
  if (!existsSync(path)) return undefined
  const policy = policyOf(agent)
  if (!mayRead(path, policy) || bareRule(policy.rules, 'deny', 'Read'))
    throw new Error('a permission rule keeps it from the model.')
  if (!isTyped && !readsFreely(path, policy)) throw new Error('it is outside the working folders.')
  if (statSync(path).isDirectory()) {
    const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => mayRead(join(path, name), policy))
    return entries
      .slice(0, MAX_FOLDER_ENTRIES)
      .map((entry) => `${entry.name}${entry.isDirectory() ? '/' : ''}`)
      .join('\n')
  }
  const range = first ? { offset: Number(first), limit: Math.max(1, Number(last) - Number(first) + 1) } : {}
  const { content, isError } = await readTool.run({ file_path: path, ...range }, toolContext(agent, 'mention', signal))
  if (isError) throw new Error(textOf(content))
  await learnAround(agent, path)
  return content
}
