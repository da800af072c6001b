// The fault suite is quick by default. REINS_FAULTS=long runs it at full size, and prints what it measures.
import { fileURLToPath } from 'node:url'
import type { World } from '../support/index.ts'
import { BUILT_CLI } from '../support/world.ts'

export const LONG = process.env.REINS_FAULTS === 'long'
export const ON_LINUX = process.platform === 'linux'
export const here = (name: string) => fileURLToPath(new URL(name, import.meta.url))

export function report(figure: string): void {
  if (LONG) process.stdout.write(`measured: ${figure}\n`)
}

/** Returns a way to ask for the peak resident memory of the latest run, in MiB. */
export function watchMemory(world: World): () => number {
  world.cli = [process.execPath, '--require', here('peak-memory.cjs'), BUILT_CLI]
  return () => Math.round(Number(world.read(world.homePath('peak-memory'))) / 1024)
}
