// The slash commands that need no screen, and so work in every front end.
import { UserError } from '../../base/errors.ts'
import { count } from '../../base/text.ts'
import { EFFORTS } from '../../models/types.ts'
import type { Origin } from '../../setup/types.ts'
import type { Ending } from '../events.ts'
import { addDirectory } from '../session/grants.ts'
import { reloadSetup } from '../session/reload.ts'
import type { Runtime } from '../session/runtime.ts'
import type { Session } from '../session/session.ts'
import { skillsOf } from '../skills/available.ts'
import type { SlashCommand } from './prompt.ts'

export interface CommandInfo {
  name: string
  aliases?: string[]
  description: string
  argumentHint?: string
  /** Absent for a built-in command and for a server's prompt. */
  origin?: Origin
}

interface BuiltIn extends CommandInfo {
  /** Resolves to what the user is told. */
  run(session: Session, args: string, signal: AbortSignal): Promise<string> | string
}

const BUILT_INS: BuiltIn[] = [
  {
    name: 'help',
    description: 'List the commands',
    run: ({ runtime }) =>
      commandsOf(runtime)
        .map(({ name, description }) => `/${name}: ${description}`)
        .join('\n'),
  },
  {
    name: 'compact',
    description: 'Replace the conversation with its summary',
    argumentHint: '[what to keep]',
    async run({ runtime }, focus, signal) {
      const { compact } = await import('../context/compaction.ts')
      const refusal = await compact(
        runtime.main,
        { trigger: 'manual', focus: focus || undefined, overflows: 0 },
        signal,
      )
      return refusal ?? 'Compacted.'
    },
  },
  {
    name: 'clear',
    aliases: ['reset', 'new'],
    description: 'Start a new conversation',
    run: (session) => session.switchConversation().then(() => ''),
  },
  {
    name: 'model',
    description: 'Show or change the model',
    argumentHint: '[name]',
    async run(session, name) {
      if (name) await session.setModel(name)
      return `Model: ${session.status().model.name}`
    },
  },
  {
    name: 'effort',
    description: 'Show or change how hard the model thinks',
    argumentHint: `[${EFFORTS.join('|')}]`,
    run(session, level) {
      const effort = EFFORTS.find((each) => each === level)
      if (level && !effort && level !== 'auto') throw new UserError(`Choose from: ${EFFORTS.join(', ')}, auto.`)
      if (level) session.setThinking({ effort })
      return `Effort: ${session.status().effort ?? 'auto'}`
    },
  },
  {
    name: 'rename',
    description: 'Name this conversation',
    argumentHint: '<title>',
    run({ runtime: { main } }, title) {
      if (!title) throw new UserError('Give a title: /rename <title>')
      main.conversation.rename(main.history.transcript, title)
      return `Renamed to "${title}".`
    },
  },
  {
    name: 'add-dir',
    description: 'Let the agent work in another folder too',
    argumentHint: '<path>',
    async run({ runtime }, path) {
      if (!path) throw new UserError('Give a folder: /add-dir <path>')
      return `Added ${await addDirectory(runtime, path)}.`
    },
  },
  {
    name: 'reload-plugins',
    aliases: ['reload-skills'],
    description: 'Read plugins, skills and settings again',
    async run({ runtime }) {
      await reloadSetup(runtime)
      const { plugins, skills, agents, hooks } = runtime.setup
      return `Loaded ${count(plugins.length, 'plugin')}, ${count(skills.length, 'skill')}, ${count(agents.length, 'agent')} and ${count(hooks.length, 'hook')}.`
    },
  },
  {
    name: 'context',
    description: 'Show what fills the context window',
    async run({ runtime }) {
      const { sources, totalTokens, window } = await (await import('../context/usage.ts')).contextUsage(runtime.main)
      return [
        `Context: ${totalTokens} of ${window} tokens`,
        ...sources.map(({ name, tokens }) => `- ${name}: ${tokens}`),
      ].join('\n')
    },
  },
  {
    name: 'cost',
    aliases: ['usage'],
    description: 'Show the tokens and money used',
    run: ({ runtime }) => describeCost(runtime),
  },
  {
    name: 'mcp',
    description: 'Show the MCP servers',
    async run({ runtime: { servers } }) {
      await servers?.ready()
      const lines = servers
        ?.statuses()
        .map(({ name, status, tools, error }) => `- ${name}: ${status}, ${error ?? count(tools.length, 'tool')}`)
      return lines?.join('\n') || 'There are no MCP servers.'
    },
  },
]

/** `undefined` if the name is not a built-in's. A team's own command of the same name wins. */
export async function runBuiltIn(
  session: Session,
  { name, args }: SlashCommand,
  signal: AbortSignal,
): Promise<Ending | undefined> {
  const command = BUILT_INS.find((each) => each.name === name || each.aliases?.includes(name))
  if (!command || skillsOf(session.runtime.main).some((skill) => skill.name === name && skill.userInvocable))
    return undefined
  return { reason: 'local', text: await command.run(session, args, signal) }
}

/** All that may follow a slash. */
export function commandsOf({ main, servers }: Runtime): CommandInfo[] {
  const skills = skillsOf(main).filter(({ userInvocable }) => userInvocable)
  const builtIns = BUILT_INS.filter(({ name }) => !skills.some((skill) => skill.name === name))
  const all: CommandInfo[] = [...builtIns, ...skills, ...(servers?.prompts() ?? [])]
  return all.map(({ name, aliases, description, argumentHint, origin }) => ({
    name,
    aliases,
    description,
    argumentHint,
    origin,
  }))
}

function describeCost({ main }: Runtime): string {
  const { accounts, totalUsd, unpriced } = main.conversation.ledger
  const lines = [...accounts.values()].map(({ model, usage, costUsd }) => {
    const cached = `${usage.cache_read_input_tokens} read from cache, ${usage.cache_creation_input_tokens} written to it`
    const price = costUsd === undefined ? 'price unknown' : `$${costUsd.toFixed(4)}`
    return `- ${model.name}: ${usage.input_tokens} tokens in, ${usage.output_tokens} out, ${cached}; ${price}`
  })
  return [unpriced ? 'Total cost: unknown' : `Total cost: $${totalUsd.toFixed(4)}`, ...lines].join('\n')
}
