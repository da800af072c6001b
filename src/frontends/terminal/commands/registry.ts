// The slash commands that need a screen. Each is one file, loaded when it is run. The engine has the others.
import { UserError } from '../../../base/errors.ts'
import { type CommandInfo, commandsOf } from '../../../engine/commands.ts'
import type { Runtime } from '../../../engine/runtime.ts'
import { skillsOf } from '../../../engine/skills.ts'
import { noticeEntry } from '../entries/notice.ts'
import type { Chat } from '../ui.ts'

/** Text that it resolves to is told to the user. */
type Run = (chat: Chat, args: string) => Promise<string | undefined> | Promise<void> | string | undefined | void

type Listed = CommandInfo & { aliases?: string[] }

interface ScreenCommand extends Listed {
  /** It changes the conversation, so the model must not be working. */
  needsRest?: boolean
  load(): Promise<{ run: Run }>
}

const COMMANDS: ScreenCommand[] = [
  { name: 'help', description: 'Show the keys and commands', load: () => import('./help.ts') },
  {
    name: 'resume',
    aliases: ['continue'],
    description: 'Go back to an earlier conversation',
    argumentHint: '[id or title]',
    needsRest: true,
    load: () => import('./resume.ts'),
  },
  { name: 'memory', description: 'Edit a CLAUDE.md', load: () => import('./memory.ts') },
  { name: 'exit', aliases: ['quit'], description: 'Leave Reins', load: async () => ({ run: ({ exit }) => exit() }) },
]

/** A team's own command of the same name wins. */
export function screenCommand({ main }: Runtime, name: string): ScreenCommand | undefined {
  if (skillsOf(main).some((skill) => skill.name === name && skill.userInvocable)) return undefined
  return COMMANDS.find((each) => each.name === name || each.aliases?.includes(name))
}

export function allCommands(runtime: Runtime): Listed[] {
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
