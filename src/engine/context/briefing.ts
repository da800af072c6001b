// Tells an agent what it must know before a prompt. Only what is new or has changed is added.

import { availableAgents } from '../../extensions/agents/available.ts'
import type { InstructionFile } from '../../extensions/instructions/types.ts'
import { skillListing } from '../../extensions/skills/listing.ts'
import { decide } from '../../permissions/decide.ts'
import type { Call } from '../../permissions/types.ts'
import type { Skill } from '../../setup/types.ts'
import { type Agent, modelOf } from '../agent/agent.ts'
import type { Prefix } from '../conversation/history.ts'
import { policyOf } from '../gate/policy.ts'
import { reportProblems } from '../session/runtime.ts'
import { skillsOf } from '../skills/available.ts'
import { specOf } from '../tools/specs.ts'
import { offerTools } from '../tools/toolset.ts'
import { addInstructions } from './notes.ts'
import { describeRepository } from './repository.ts'
import { systemPromptOf } from './system-prompt.ts'

export async function brief(agent: Agent, loadReason?: InstructionFile['loadReason']): Promise<void> {
  const { history, definition, instructions } = agent
  const prefix = await currentPrefix(agent)
  settlePrefix(agent, prefix)
  const has = (tool: string): boolean => prefix.tools.some(({ name }) => name === tool)
  const topics = {
    environment: environment(agent),
    skills:
      has('Skill') &&
      listSkills(
        agent,
        skillsOf(agent).filter(({ paths }) => !paths),
      ),
    agents: has('Agent') && (await listAgents(agent)),
    servers: agent.offers.flatMap(({ notice }) => notice ?? []).join('\n'),
  }
  for (const [topic, text] of Object.entries(topics)) if (text) history.addNote({ topic, text })

  if (definition?.omitInstructions) return
  const files = (await instructions.atStart()).filter(({ isMemory }) => !(isMemory && agent.parent))
  addInstructions(
    agent,
    files.map((file) => ({ ...file, loadReason: loadReason ?? file.loadReason })),
  )
  reportProblems(agent.runtime, instructions.problems)
}

/** What the prefix would be for a conversation that began now. */
export async function currentPrefix(agent: Agent): Promise<Prefix> {
  const tools = await offerTools(agent)
  return { system: systemPromptOf(agent), tools: tools.map((tool) => specOf(tool, agent)) }
}

export function listSkills(agent: Agent, skills: readonly Skill[]): string {
  const { settings, env } = agent.runtime.setup
  const offered = skills.filter(({ modelInvocable }) => modelInvocable)
  if (offered.length === 0) return ''
  const listing = skillListing(offered, { contextWindow: modelOf(agent).contextWindow, settings, env })
  return `Skills for the Skill tool:\n${listing}`
}

/** Keeps the stored prefix unless it lacks a tool. A new `--system-prompt` then reaches the model as a note. */
function settlePrefix({ history, runtime, parent }: Agent, current: Prefix): void {
  const stored = history.prefix
  const offered = new Set(stored?.tools.map(identityOf))
  // Conversations from 0.1.0 lack SendMessage, which is not worth their system prompt, thinking and cache.
  const needed = current.tools.filter(({ name }) => name !== 'SendMessage')
  if (!stored || !needed.every((tool) => offered.has(identityOf(tool)))) {
    history.setPrefix(current)
    return
  }
  const asked = parent ? [] : [runtime.options.systemPrompt, runtime.options.appendSystemPrompt]
  const unheard = asked.filter((text) => text && !stored.system.includes(text))
  if (unheard.length > 0)
    history.addNote({ topic: 'system', text: `From now on these instructions hold:\n${unheard.join('\n\n')}` })
}

/** A tool is known by its name. StructuredOutput is another tool once its schema changes. */
function identityOf({ name, input_schema }: Prefix['tools'][number]): string {
  return name === 'StructuredOutput' ? JSON.stringify(input_schema) : name
}

function environment({ workspace, runtime }: Agent): string {
  const { extraDirs } = runtime.setup
  const folders = extraDirs.length > 0 ? `\nFurther working folders: ${extraDirs.join(', ')}` : ''
  const today = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
  return `Working folder: ${workspace.root} (${describeRepository(workspace.root)})${folders}\nPlatform: ${process.platform}. Today is ${today}.`
}

/** Leaves out the types that a rule or the agent's `tools` would refuse. */
async function listAgents(agent: Agent): Promise<string> {
  const policy = policyOf(agent)
  const isNarrowed = [...policy.rules, ...policy.limits.flat()].some(
    ({ tool, specifier }) => tool === 'Agent' && specifier,
  )
  const lines: string[] = []
  for (const { name, description } of availableAgents(agent.runtime.setup)) {
    const call: Call = { tool: 'Agent', input: { subagent_type: name }, access: { kind: 'internal', subject: name } }
    if (!isNarrowed || (await decide(call, policy)).behavior !== 'deny') lines.push(`- ${name}: ${description}`)
  }
  return `Agent types:\n${lines.join('\n')}`
}
