import type { Script, Step, World } from '../support/index.ts'
import type { ScriptOptions } from '../support/model/scripted.ts'
import { Terminal, type TerminalOptions } from '../support/terminal.ts'

type Options = TerminalOptions & ScriptOptions & { args?: string[]; until?: Parameters<Terminal['waitFor']>[0] }

export const IDLE = /\? for shortcuts|shift\+tab to change/

/** Starts the program on a scripted model, and waits until its session is open. */
export async function start(world: World, script: Script = [], { args, until = IDLE, env, ...options }: Options = {}) {
  const model = await world.serve(script, options)
  const terminal = new Terminal(world, args, { columns: 80, ...options, env: { ...model.env, ...env } })
  await terminal.waitFor(until)
  return { model, terminal }
}

/** Waits for the text, and then for the end of the turn. */
export function settled(terminal: Terminal, text: string): Promise<string> {
  return terminal.waitFor(
    (screen) => screen.includes(text) && IDLE.test(screen) && !screen.includes('esc to interrupt'),
  )
}

/** Without what differs from run to run or from release to release. */
export function steady(world: World, screen: string): string {
  return screen
    .replaceAll(world.root, '')
    .replace(/Reins \d\S*/g, 'Reins')
    .replace(/ {2,}claude-.*$/m, '')
    .replace(/[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏](.*?) +\d+s/, '*$1')
}

/** What is below the last rule across the screen. */
export function dialogOn({ screen }: Terminal): string {
  return screen.split(/^─+\n/m).at(-1) ?? ''
}

/** Holds an answer of the model back until the test is ready for it. */
export function gate() {
  let open = () => {}
  const opened = new Promise<void>((resolve) => {
    open = resolve
  })
  return { open, before: (step: Step) => () => opened.then(() => step) }
}
