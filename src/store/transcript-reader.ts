// Reads the entries of a transcript, ours or Claude Code's.
import type { JsonObject } from '../base/schema.ts'
import { forEachLine } from './json-lines.ts'

export interface Entry extends JsonObject {
  type: string
  uuid: string
  parentUuid?: string | null
}

/** Every entry from the byte `start` on, branches included. Those of a subagent are read only from its own file. */
export function readEntries(path: string, start = 0): Entry[] {
  const isSubagentFile = /\/subagents\/[^/]+$/.test(path)
  const entries: Entry[] = []
  forEachLine(path, { start }, (line) => {
    if (typeof line.uuid !== 'string' || (line.isSidechain && !isSubagentFile)) return
    // A resume does not use these fields, and they would take as much memory as the messages.
    if (line.toolUseResult) line.toolUseResult = undefined
    line.sessionId = line.cwd = undefined
    entries.push(line as Entry)
  })
  return entries
}

/** The path from the root to `leaf`, by default the entry written last. */
export function chainTo(entries: readonly Entry[], leaf: string | undefined = entries.at(-1)?.uuid): Entry[] {
  let positions: Map<string, number> | undefined
  const parentOf = (index: number): number => {
    const { parentUuid } = entries[index] as Entry
    if (!parentUuid) return -1
    if (entries[index - 1]?.uuid === parentUuid) return index - 1
    positions ??= new Map(entries.map(({ uuid }, position) => [uuid, position]))
    // A damaged line must not cut off all that came before it.
    return positions.get(parentUuid) ?? index - 1
  }
  const chain: Entry[] = []
  const visited = new Uint8Array(entries.length)
  for (let index = entries.findLastIndex(({ uuid }) => uuid === leaf); visited[index] === 0; index = parentOf(index)) {
    visited[index] = 1
    chain.push(entries[index] as Entry)
  }
  return chain.reverse()
}
