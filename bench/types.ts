import type { Step } from '../test/support/model/steps.ts'
import type { Env, World } from '../test/support/world.ts'
import type { Model } from './model.ts'

export type Launch = { args: string[]; env?: Env }

/** How to drive one agent. What an agent lacks is left out, and so are the rows that need it. */
export interface Agent {
  /** Points the agent at the model, and returns how to run one headless task. `extra` are further arguments. */
  headless(world: World, modelUrl: string, extra: string[], prompt?: string): Launch
  /** The same for its interactive screen, past any first-run question. Without a prompt it waits for one. */
  terminal(world: World, modelUrl: string, extra: string[], prompt?: string): Launch
  /** The options of `query()` that say what these further arguments say. */
  sdkOptions?(extra: string[]): object
  /** Whether it reads Claude Code's hooks, skills, servers and plugins. */
  readsClaudeSetup?: boolean
  /** The description follows the command, where the tool takes one. */
  shell(command: string, description?: string): Step
  read?(path: string, limit?: number): Step
  edit?(path: string, from: string, to: string): Step
  delegate?(prompt: string): Step
  search?: { args: string[]; grep(pattern: string): Step; glob(pattern: string): Step }
  /** Configures the fixture MCP server, and returns a call of its echo tool. */
  addMcpServer?(world: World): (text: string) => Step
  /** Stores a past conversation in the agent's own format, and returns the arguments that resume it. */
  storeConversation?(world: World, turns: Turn[]): string[]
}

/** One of the interfaces that a task can run through. */
export interface Driver {
  name: string
  /** What ends a run. */
  ending: 'exit' | 'answer' | 'result'
  suits?(agent: Agent): boolean
  /** Gives the agent one prompt, and waits for the end. The times are by `performance.now()`. */
  run(
    world: World,
    agent: Agent,
    order: { model: Model; args: string[]; env?: Env; warmUp: boolean },
  ): Promise<{ began: number; ended: number; peakMB: number }>
}

/** Only Claude Code's format is written with a shell command's `output`, or with a summary of all that came before. */
export type Turn = { prompt: string; answer: string; output?: string; followsSummary?: boolean }

/** Figures by name, unit included, such as `{ 'ms to exit': 47 }`. Lower is always better. */
export type Figures = Record<string, number>

/** Takes one sample, and throws if the agent did not do the work. A warm-up's figures are discarded. */
export type Trial = (round: { warmUp: boolean }) => Promise<Figures>

export interface Workload {
  name: string
  /** For one that mostly waits, and would get too few runs within the usual time. */
  runs?: number
  /** Runs once for each agent, untimed, in a world whose `cli` is that agent. Returns nothing if it cannot take part. */
  prepare(world: World, agent: Agent): Trial | undefined | Promise<Trial | undefined>
}
