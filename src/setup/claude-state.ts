// `~/.claude.json`: the user's MCP servers, and what Claude Code remembers of each project.

import { mainCheckout, projectFolders } from './project.ts'
import { childPart, readJsonPart, valuePart } from './reading/json-part.ts'
import type { JsonPart, Places, Problem } from './types.ts'

export interface ClaudeState {
  whole: JsonPart
  /** The records that cover this project, nearest first. */
  projects: JsonPart[]
}

export function readClaudeState(places: Places, problems: Problem[]): ClaudeState {
  const whole = readJsonPart(places.claudeStateFile, problems) ?? valuePart({}, places.claudeStateFile)
  const folders = new Set([...projectFolders(places), mainCheckout(places)])
  return { whole, projects: [...folders].map((folder) => childPart(whole, 'projects', folder)) }
}

/** The values that the project's records hold under a key, with lists joined. */
export function remembered({ projects }: ClaudeState, key: string): unknown[] {
  return projects.flatMap((project) => childPart(project, key).value ?? [])
}
