// Expands a typed `/name`: a skill, several skills in a row, or a server's prompt.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { UserError } from '../../base/errors.ts'
import { likelyMeant } from '../../base/text.ts'
import type { McpPrompt } from '../../extensions/mcp/types.ts'
import { findSkill } from '../../extensions/skills/listing.ts'
import { textOf } from '../../models/blocks.ts'
import type { Scope, Skill } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Ending } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { warn } from '../session/runtime.ts'
import { skillsOf } from '../skills/available.ts'
import { useSkill } from '../skills/use.ts'
import { commandsOf } from './commands.ts'
import { type SlashCommand, slashCommandIn } from './prompt.ts'

const MAX_STACKED = 6
/** A model that was sent one of these would make up an answer. */
const TERMINAL_COMMANDS = `agents doctor exit export hooks login memory permissions plugin resume rewind sandbox skills
  status tasks`.split(/\s+/)
const SOURCE_NAMES: Partial<Record<Scope, string>> = {
  user: 'userSettings',
  project: 'projectSettings',
  managed: 'policySettings',
}

/** Resolves to an ending if a hook objects or a subagent has answered. Throws `UserError` if the command cannot be used. */
export async function expand(agent: Agent, command: SlashCommand, signal: AbortSignal): Promise<Ending | undefined> {
  const { skills, args } = stackedSkills(agent, command)
  for (const skill of skills) {
    const source = SOURCE_NAMES[skill.origin.scope] ?? skill.origin.scope
    const objection = await askHooks(agent, { ...command, name: skill.name, args }, source, signal)
    if (objection) return objection
    const { kind, text } = await useSkill(agent, skill, args, { callId: `skill_${randomUUID()}`, signal })
    if (kind === 'failed') throw new UserError(text)
    if (kind === 'forked') return { reason: 'completed', text }
  }
  if (skills.length > 0) return undefined

  const serverPrompt = agent.runtime.servers?.prompts().find(({ name }) => name === command.name)
  if (serverPrompt)
    return (await askHooks(agent, command, 'mcp', signal)) ?? usePrompt(agent, serverPrompt, args, signal)
  if (TERMINAL_COMMANDS.includes(command.name) && !agent.runtime.options.interactive)
    return { reason: 'local', text: `/${command.name} works only in the terminal.` }
  // "/tmp is full" is a prompt.
  if (existsSync(`/${command.name}`)) return undefined
  const meant = likelyMeant(command.name, [
    ...commandsOf(agent.runtime).map(({ name }) => name),
    ...(agent.runtime.host.commandNames ?? []),
  ])
  const missing = `There is no command /${command.name}.${meant ? ` Did you mean /${meant}?` : ''}`
  const isHidden = findSkill(skillsOf(agent), command.name) !== undefined
  if (isHidden) throw new UserError(`Only the model may use the skill "${command.name}".`)
  if (agent.runtime.options.interactive) throw new UserError(missing)
  warn(agent.runtime, `${missing} It goes to the model as text.`)
  return undefined
}

/** In `/a /b text`, both skills get `text`. A forked skill does not stack. */
function stackedSkills(agent: Agent, command: SlashCommand): { skills: Skill[]; args: string } {
  const typable = skillsOf(agent).filter(({ userInvocable }) => userInvocable)
  const skills: Skill[] = []
  let { args } = command
  for (
    let next: SlashCommand | undefined = command;
    next && skills.length < MAX_STACKED;
    next = slashCommandIn({ content: args })
  ) {
    const skill = findSkill(typable, next.name)
    if (!skill || (skills.length > 0 && (skill.forkAgent || skills[0]?.forkAgent))) break
    skills.push(skill)
    args = next.args
  }
  return { skills, args }
}

async function askHooks(
  agent: Agent,
  { name, args, typed }: SlashCommand,
  source: string,
  signal: AbortSignal,
): Promise<Ending | undefined> {
  const expansion_type = source === 'mcp' ? 'mcp_prompt' : 'slash_command'
  const fields = { expansion_type, command_name: name, command_args: args, command_source: source, prompt: typed }
  const { block, halt, context } = await fire(agent, 'UserPromptExpansion', fields, signal)
  const objection = block ?? halt
  if (objection !== undefined) return { reason: 'hook_stopped', text: `A hook blocked /${name}: ${objection}` }
  agent.inbox.addAll(context)
  return undefined
}

async function usePrompt({ inbox }: Agent, prompt: McpPrompt, args: string, signal: AbortSignal): Promise<undefined> {
  const blocks = await prompt.expand(args, signal)
  inbox.add({
    text: `/${prompt.name} stands for:\n${textOf(blocks)}`,
    media: blocks.filter(({ type }) => type !== 'text'),
  })
  return undefined
}
