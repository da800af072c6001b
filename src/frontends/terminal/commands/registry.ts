// The slash commands that need a screen. Each is one file, loaded when it is run. The engine has the others.
import { UserError } from '../../../base/errors.ts'
import type { Runtime } from '../../../engine/session/runtime.ts'
import { skillsOf } from '../../../engine/skills/available.ts'
import { type CommandInfo, commandsOf } from '../../../engine/turn/commands.ts'
import { noticeEntry } from '../entries/notice.ts'
import type { Chat } from '../ui.ts'

/** Text that it resolves to is told to the user. */
type Run = (chat: Chat, args: string) => Promise<string | undefined> | Promise<void> | string | undefined | void

interface ScreenCommand extends CommandInfo {
  /** It changes the conversation, so the model must not be working. */
  needsRest?: boolean
  load(): Promise<{ run: Run }>
}

export const COMMANDS: ScreenCommand[] = [
  { name: 'help', description: 'Show the keys and commands', load: () => import('./help.ts') },
  { name: 'model', description: 'Choose the model', argumentHint: '[name]', load: () => import('./model.ts') },
  {
    name: 'effort',
    description: 'Choose how hard the model thinks',
    argumentHint: '[level]',
    load: () => import('./effort.ts'),
  },
  {
    name: 'plan',
    description: 'Plan before anything is changed',
    argumentHint: '[task]',
    load: () => import('./plan.ts'),
  },
  {
    name: 'resume',
    aliases: ['continue'],
    description: 'Go back to an earlier conversation',
    argumentHint: '[id or title]',
    needsRest: true,
    load: () => import('./resume.ts'),
  },
  {
    name: 'rewind',
    aliases: ['undo', 'checkpoint'],
    description: 'Take the conversation or the files back',
    needsRest: true,
    load: () => import('./rewind.ts'),
  },
  { name: 'diff', description: 'Show what the agent has changed', load: () => import('./diff.ts') },
  {
    name: 'context',
    description: 'Draw what fills the context window',
    argumentHint: '[all]',
    load: () => import('./context.ts'),
  },
  { name: 'status', description: 'Show the model, the folders and what is loaded', load: () => import('./status.ts') },
  {
    name: 'permissions',
    aliases: ['allowed-tools'],
    description: 'Show, add and remove rules',
    load: () => import('./permissions.ts'),
  },
  {
    name: 'sandbox',
    description: 'Switch the sandbox for shell commands on or off',
    needsRest: true,
    load: () => import('./sandbox.ts'),
  },
  { name: 'hooks', description: 'Show each hook and how it last ran', load: () => import('./hooks.ts') },
  { name: 'mcp', description: 'Show, reconnect and log in to MCP servers', load: () => import('./mcp.ts') },
  {
    name: 'plugin',
    aliases: ['plugins'],
    description: 'Discover and manage plugins',
    argumentHint: '[install …]',
    load: () => import('./plugin.ts'),
  },
  { name: 'agents', description: 'Show the subagents', load: () => import('./agents.ts') },
  { name: 'skills', description: 'Show the skills and your own commands', load: () => import('./skills.ts') },
  { name: 'memory', description: 'Edit a CLAUDE.md', load: () => import('./memory.ts') },
  {
    name: 'tasks',
    aliases: ['bashes'],
    description: 'Show and stop background work',
    load: () => import('./tasks.ts'),
  },
  { name: 'doctor', description: 'Check the set-up for faults', load: () => import('./doctor.ts') },
  { name: 'login', description: 'Set up a provider, its key and your default model', load: () => import('./login.ts') },
  {
    name: 'install-github-app',
    description: 'Write the workflows that run Reins on GitHub',
    argumentHint: '[owner/repo@ref]',
    load: () => import('./install-github-app.ts'),
  },
  {
    name: 'export',
    description: 'Save the conversation as text',
    argumentHint: '[file]',
    load: () => import('./export.ts'),
  },
  { name: 'copy', description: 'Copy the last answer', load: () => import('./copy.ts') },
  { name: 'exit', aliases: ['quit'], description: 'Leave Reins', load: async () => ({ run: ({ exit }) => exit() }) },
]

/** A team's own command of the same name wins. */
export function screenCommand({ main }: Runtime, name: string): ScreenCommand | undefined {
  if (skillsOf(main).some((skill) => skill.name === name && skill.userInvocable)) return undefined
  return COMMANDS.find((each) => each.name === name || each.aliases?.includes(name))
}

export function allCommands(runtime: Runtime): CommandInfo[] {
  const own = COMMANDS.filter(({ name }) => screenCommand(runtime, name))
  return [...own, ...commandsOf(runtime).filter(({ name }) => !own.some((each) => each.name === name))]
}

export async function runCommand(chat: Chat, { name, needsRest, load }: ScreenCommand, args: string): Promise<void> {
  if (needsRest && chat.session.isBusy)
    throw new UserError(`/${name} has to wait until the agent has stopped. Esc interrupts it.`)
  const outcome = await (await load()).run(chat, args)
  if (outcome) chat.transcript.add(noticeEntry('result', outcome))
}

/** For a key that stands for a command. */
export async function runByName(chat: Chat, name: string): Promise<void> {
  const command = COMMANDS.find((each) => each.name === name)
  if (command) await runCommand(chat, command, '')
}
