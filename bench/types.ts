import type { Step } from '../test/support/model/steps.ts'
import type { Env, World } from '../test/support/world.ts'

export type Launch = { args: string[]; env?: Env }

/** How to drive one agent. What an agent lacks is left out, and so are the rows that need it. */
export interface Agent {
  /** Points the agent at the model, and returns how to run one headless task. `extra` are further arguments. */
  headless(world: World, modelUrl: string, extra: string[], prompt?: string): Launch
  /** Whether it reads Claude Code's hooks, skills, servers and plugins. */
  readsClaudeSetup?: boolean
  shell(command: string): Step
  read?(path: string, limit?: number): Step
  edit?(path: string, from: string, to: string): Step
  delegate?(prompt: string): Step
  search?: { args: string[]; grep(pattern: string): Step; glob(pattern: string): Step }
  /** Configures the fixture MCP server, and returns a call of its echo tool. */
  addMcpServer?(world: World): (text: string) => Step
  /** Stores a past conversation in the agent's own format, and returns the arguments that resume it. */
  storeConversation?(world: World, turns: Turn[]): string[]
}

export type Turn = { prompt: string; answer: string }

/** Figures by name, unit included, such as `{ 'ms to exit': 47 }`. Lower is always better. */
export type Figures = Record<string, number>

/** Takes one sample, and throws if the agent did not do the work. A warm-up's figures are discarded. */
export type Trial = (round: { warmUp: boolean }) => Promise<Figures>

export interface Workload {
  name: string
  /** Runs once for each agent, untimed, in a world whose `cli` is that agent. Returns nothing if it cannot take part. */
  prepare(world: World, agent: Agent): Trial | undefined | Promise<Trial | undefined>
}
