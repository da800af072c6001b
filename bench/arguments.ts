// The arguments that the benchmark and the evaluation share.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { claude } from './agents/claude.ts'
import { codex } from './agents/codex.ts'
import { opencode } from './agents/opencode.ts'
import { pi } from './agents/pi.ts'
import type { Entrant } from './measure.ts'
import type { Agent } from './types.ts'

const AGENTS: Record<string, Agent> = { reins: claude, claude, codex, pi, opencode }

export function addEntrant(argument: string, earlier: Entrant[] = []): Entrant[] {
  const [, name = '', path = ''] = argument.match(/^(\w+)=(.+)$/) ?? []
  const agent = AGENTS[name]
  if (!agent) throw new InvalidArgumentError(`Write name=path, with one of: ${Object.keys(AGENTS).join(', ')}.`)
  if (!existsSync(path)) throw new InvalidArgumentError(`${path} does not exist.`)
  return [...earlier, { name, path: resolve(path), agent }]
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.')
  return Number(text)
}
