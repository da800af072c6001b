// One agent's try at one task, in a throwaway home and project.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Entrant } from '../bench/measure.ts'
import type { Launch } from '../bench/types.ts'
import { type Command, World } from '../test/support/world.ts'
import { startMeter, type Tally, type Upstream } from './meter.ts'
import type { Task } from './tasks.ts'

export interface Conditions extends Upstream {
  /** The wire format that Reins speaks. Each peer speaks its own. */
  api: string
  seconds: number
  sandbox: boolean
  /** Made anew for each attempt. Agents name it in their prompts, so a changing one would defeat the server's cache. */
  folder: string
}

export interface Attempt extends Tally {
  agent: string
  task: string
  heldOut: boolean
  solved: boolean
  timedOut: boolean
  /** What the agent printed, or why it was stopped. */
  said: string
  /** Errors of the model's server. */
  faults: string[]
  /** The whole conversation, to learn from. Never that of a held-out task. */
  lastRequest?: unknown
}

const CLAUDE_FLAGS = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Skill']
/** Claude Code otherwise opens its prompt with a line that changes, and a local server must read it all again. */
const STEADY_PROMPT = { CLAUDE_CODE_ATTRIBUTION_HEADER: '0' }
const CHECK_TIMEOUT_MS = 30_000

export async function attempt(task: Task, entrant: Entrant, conditions: Conditions): Promise<Attempt> {
  const world = new World(undefined, conditions.folder)
  const meter = await startMeter(conditions)
  world.defer(meter.close)
  const run = (command: Command, { args, env }: Launch, timeout: number) => {
    world.cli = conditions.sandbox ? confined(command, world.root) : command
    const TMPDIR = join(world.root, 'tmp')
    mkdirSync(TMPDIR, { recursive: true })
    return world
      .exec(args, { env: { ...env, ...STEADY_PROMPT, TMPDIR, CLAUDE_CODE_TMPDIR: TMPDIR }, timeout })
      .catch((error) => ({ code: null, stdout: '', stderr: String(error) }))
  }
  try {
    const launch = launchOf(task, entrant, world, { ...conditions, url: meter.url })
    world.files(task.files)
    world.sh('git add -A && git commit -qm Start && git tag start')
    const { code, stdout, stderr } = await run([entrant.path], launch, conditions.seconds * 1000)
    // A check runs code that the model wrote, so it is confined too.
    const check = await run(['bash'], { args: ['-c', task.check ?? 'true'] }, CHECK_TIMEOUT_MS)
    const solved = check.code === 0 && (task.answer?.test(stdout) ?? true)
    const names = { agent: entrant.name, task: task.name, heldOut: task.heldOut ?? false }
    const said = (stdout || stderr).trim()
    const lastRequest = task.heldOut ? undefined : meter.lastRequest()
    return { ...names, solved, timedOut: code === null, ...meter.tally, said, faults: meter.faults, lastRequest }
  } finally {
    await world.dispose()
  }
}

/** Only `folder` can be written, and other processes, with their environments, are out of sight. */
export function confined(command: Command, folder: string): Command {
  const mounts = [
    '--ro-bind',
    '/',
    '/',
    '--dev',
    '/dev',
    '--proc',
    '/proc',
    '--tmpfs',
    '/run',
    '--bind',
    folder,
    folder,
  ]
  return ['bwrap', ...mounts, '--unshare-pid', '--cap-drop', 'ALL', '--new-session', '--die-with-parent', ...command]
}

function launchOf({ prompt }: Task, { name, agent }: Entrant, world: World, { url, api, model }: Conditions): Launch {
  const flags = agent.readsClaudeSetup ? CLAUDE_FLAGS : []
  if (name !== 'reins') return agent.headless(world, url, flags, prompt)
  const baseUrl = api === 'chat' || api === 'responses' ? `${url}/v1` : url
  world.home({ '.reins/settings.json': { providers: { metered: { baseUrl, api, keyVariable: 'ANTHROPIC_API_KEY' } } } })
  return agent.headless(world, url, [...flags, '--model', `metered/${model}`], prompt)
}
