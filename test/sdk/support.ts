import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { fileURLToPath } from 'node:url'
import type * as Sdk from '../../src/frontends/sdk/index.ts'
import type { Json, Script, World } from '../support/index.ts'
import type { ScriptOptions } from '../support/model/scripted.ts'
import type { Command, ExecOptions } from '../support/world.ts'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
/** Filled by scripts/install-official-sdks.sh. The tests that need it skip without it. */
export const OFFICIAL = join(ROOT, '.official-sdks')
export const PYTHON = join(OFFICIAL, 'python/bin/python')
export const hasOfficialSdks = existsSync(PYTHON)

/** The built package. */
export const reins: typeof Sdk = createRequire(import.meta.url)('reins')

export async function serve(world: World, script: Script, options?: ScriptOptions) {
  const model = await world.serve(script, options)
  return { model, options: { cwd: world.dir, env: world.env(model.env) } }
}

export async function collect(messages: AsyncIterable<Json>): Promise<Json[]> {
  const all = []
  for await (const message of messages) all.push(message)
  return all
}

/** Reads up to the message that is wanted, and leaves the query running. */
export async function nextMessage(messages: AsyncIterator<Json>, isWanted: (message: Json) => boolean): Promise<Json> {
  for (;;) {
    const { value, done } = await messages.next()
    if (done || isWanted(value)) return value
  }
}

export const nextResult = (messages: AsyncIterator<Json>) => nextMessage(messages, ({ type }) => type === 'result')

/** Prompts that a test writes one by one. */
export const promptStream = () => new PassThrough({ objectMode: true })

/** Runs another program than Reins in the world. */
export function execIn(world: World, command: Command, options?: ExecOptions) {
  const { cli } = world
  world.cli = command
  const running = world.exec([], options)
  world.cli = cli
  return running
}
