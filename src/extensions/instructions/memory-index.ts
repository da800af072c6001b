import { join } from 'node:path'
import { isOn } from '../../base/env.ts'
import { absolutePath } from '../../base/paths.ts'
import { clip } from '../../base/text.ts'
import { mainCheckout } from '../../setup/project.ts'
import { readText } from '../../setup/reading/files.ts'
import type { Setup } from '../../setup/types.ts'
import { projectFolder } from '../../store/conversations.ts'

export const MEMORY_INDEX = 'MEMORY.md'
export const MAX_INDEX_LINES = 200
const MAX_INDEX_CHARACTERS = 25_000

/** The start of a memory index: the notes that it points to are read when they are needed. */
export function readMemoryIndex(path: string): string | undefined {
  const text = readText(path, [])?.trim()
  if (!text) return undefined
  const start = clip(text.split('\n', MAX_INDEX_LINES).join('\n'), MAX_INDEX_CHARACTERS)
  return start === text ? text : `${start}\n\n[The file goes on: only its start is shown.]`
}

export function isMemoryOn({ env, settings }: Setup): boolean {
  const variable = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY'
  return env[variable] ? !isOn(env, variable) : settings.autoMemoryEnabled !== false
}

/** Where Claude Code keeps what it has learnt about this project. */
export function autoMemoryPath({ places, settings: { autoMemoryDirectory } }: Setup): string {
  if (autoMemoryDirectory) return join(absolutePath(autoMemoryDirectory, places.launchDir, places.home), MEMORY_INDEX)
  return join(projectFolder(places.claudeDir, mainCheckout(places)), 'memory', MEMORY_INDEX)
}
