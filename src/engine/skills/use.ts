// Puts a skill to work, whether the user typed its name, the model chose it, or an agent preloads it.
import { randomUUID } from 'node:crypto'
import { findSkill } from '../../extensions/skills/listing.ts'
import { type CommandResult, type Rendering, renderSkill } from '../../extensions/skills/render.ts'
import { textOf } from '../../models/blocks.ts'
import type { AgentDefinition, Skill } from '../../setup/types.ts'
import { bashTool } from '../../tools/bash.ts'
import { type Agent, modelNamed } from '../agent/agent.ts'
import { judge } from '../gate/authorise.ts'
import { hookFields, withInput } from '../gate/prepare.ts'
import { fire } from '../hooks/fire.ts'
import { warn } from '../session/runtime.ts'
import { toolContext } from '../tools/context.ts'
import { attachMentions } from '../turn/mentions.ts'
import { asksForDeepThought } from '../turn/prompt.ts'
import { beforeChange } from '../undo.ts'
import { keepSkill, skillRules, skillsOf } from './available.ts'

export interface SkillUse {
  /** `loaded`: its text waits in the agent's inbox. `forked`: a subagent has run it, and `text` is the report. */
  kind: 'loaded' | 'forked' | 'failed'
  text: string
}

export async function useSkill(
  agent: Agent,
  skill: Skill,
  args: string,
  { callId, signal }: { callId: string; signal: AbortSignal },
): Promise<SkillUse> {
  const { turn, workspace, inbox, history } = agent
  const rulesBefore = turn.rules
  const rules = skillRules(skill, workspace.root)
  turn.rules = [...rulesBefore, ...rules]
  const rendered = await render(agent, skill, args, signal)
  if (!rendered.ok || skill.forkAgent) turn.rules = rulesBefore
  if (!rendered.ok) return { kind: 'failed', text: rendered.reason }
  keepSkill(agent, skill)

  if (skill.forkAgent) {
    const { runForked } = await import('../agent/delegation.ts')
    return runForked(agent, skill, { prompt: rendered.text, rules, callId }, signal)
  }
  if (skill.model) turn.model = await modelNamed(agent, skill.model)
  turn.effort = skill.effort ?? (asksForDeepThought(rendered.text) ? 'max' : turn.effort)
  const note = { topic: `skill:${skill.name}`, text: `Follow the skill "${skill.name}":\n\n${rendered.text}` }
  inbox.add(history.knows(note) ? { text: `Follow the skill "${skill.name}" again, as given above.` } : note)
  await attachMentions(agent, rendered.text, signal)
  return { kind: 'loaded', text: `The skill "${skill.name}" is loaded. Now carry out its instructions, which follow.` }
}

/** Gives an agent the whole text of the skills that its definition names. */
export async function preloadSkills(agent: Agent, definition: AgentDefinition, signal: AbortSignal): Promise<void> {
  for (const name of definition.skills) {
    const skill = findSkill(skillsOf(agent), name)
    const rendered = skill?.modelInvocable ? await render(agent, skill, '', signal) : undefined
    if (skill && rendered?.ok) {
      keepSkill(agent, skill)
      agent.inbox.add({ topic: `skill:${skill.name}`, text: `The skill "${skill.name}":\n\n${rendered.text}` })
    } else {
      const cause = rendered && !rendered.ok ? rendered.reason : 'there is no such skill for the model to use.'
      warn(agent.runtime, `${definition.origin.file}: the skill "${name}" was not preloaded: ${cause}`, 'once')
    }
  }
}

function render(agent: Agent, skill: Skill, args: string, signal: AbortSignal): Promise<Rendering> {
  const { runtime, conversation, turn } = agent
  const { places, settings } = runtime.setup
  return renderSkill(skill, args, {
    variables: {
      CLAUDE_SESSION_ID: conversation.id,
      CLAUDE_PROJECT_DIR: places.launchDir,
      CLAUDE_EFFORT: turn.effort ?? agent.effort ?? 'medium',
    },
    shellDisabled: settings.disableSkillShellExecution === true,
    runCommand: (command) => runInline(agent, command, signal),
  })
}

/**
 * An inline command is part of the skill's text and no tool call, so it takes only the gate's checks: a hook may refuse
 * it, and the rules must allow it. Nobody is asked.
 */
async function runInline(agent: Agent, command: string, signal: AbortSignal): Promise<CommandResult> {
  const id = `inline_${randomUUID()}`
  const prepared = withInput({ id, tool: bashTool, context: toolContext(agent, id, signal) }, { command })
  if ('fault' in prepared) return { status: 'refused', text: prepared.fault }
  const { block } = await fire(agent, 'PreToolUse', hookFields(prepared), signal, prepared.call)
  if (block !== undefined) return { status: 'refused', text: `A hook refused it: ${block}` }
  const decision = await judge(agent, prepared, {})
  if (decision.behavior !== 'allow') {
    const rules = decision.suggestions.map(({ text }) => text).join(', ')
    const cure = rules && ` Nobody is asked about a skill's commands: add "allowed-tools: ${rules}" to it.`
    return { status: 'refused', text: decision.reason + cure }
  }
  if (!decision.readOnly) await beforeChange(agent, prepared.call.access)
  const { content, isError } = await bashTool.run(prepared.call.input, prepared.context)
  return { status: isError ? 'failed' : 'succeeded', text: textOf(content) }
}
