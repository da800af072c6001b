import { join } from 'node:path'
import { realPath } from '../../base/paths.ts'
import type { AgentDefinition, Places } from '../../setup/types.ts'
import { MAX_INDEX_LINES, MEMORY_INDEX, readMemoryIndex } from '../instructions/memory-index.ts'

/** The folder in which an agent keeps notes between conversations, and what it is told of them. */
export function agentMemory(
  { name, memory }: AgentDefinition,
  places: Places,
  mayRead: (path: string) => boolean,
): { directory: string; prompt: string } | undefined {
  if (!memory) return undefined
  const claudeDir = memory === 'user' ? places.claudeDir : join(places.projectRoot, '.claude')
  const folder = memory === 'local' ? 'agent-memory-local' : 'agent-memory'
  const directory = join(claudeDir, folder, name.replace(/[^\p{L}\p{N}_-]/gu, '-'))
  const path = join(directory, MEMORY_INDEX)
  // The agent may write here unasked, so a link in a cloned project must not lead it anywhere else.
  if (memory !== 'user' && realPath(path) !== join(realPath(claudeDir), path.slice(claudeDir.length))) return undefined
  const index = mayRead(path) ? readMemoryIndex(path) : undefined
  const prompt =
    `You keep notes between conversations in ${directory}. Before you finish, save there what will help you next ` +
    `time, and correct what proved wrong. ${MEMORY_INDEX} is the index, of which you are shown ${MAX_INDEX_LINES} ` +
    `lines: put details in other files. ${index ? `It now reads:\n\n${index}` : 'It is empty so far.'}`
  return { directory, prompt }
}
