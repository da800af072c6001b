// Puts back the state that a stored history implies, for a resumed conversation or subagent.
import { absolutePath } from '../../base/paths.ts'
import type { JsonObject } from '../../base/schema.ts'
import { callsOf } from '../../models/blocks.ts'
import type { ToolUseBlock } from '../../models/types.ts'
import { BUILTIN_TOOLS } from '../../tools/builtin.ts'
import { markSeenAt } from '../../tools/files/knowledge.ts'
import { mended } from '../../tools/near-misses.ts'
import type { Todo } from '../../tools/workspace.ts'
import type { Agent } from '../agent/agent.ts'
import { keepSkill, loadSkillsAbove, skillsOf } from '../skills/available.ts'
import type { Restored } from './restore.ts'

const FILE_TOOLS = ['Read', 'Edit', 'Write']

export function recall(agent: Agent, { tokens, answeredAt }: Restored): void {
  const { history, workspace } = agent
  history.tokens = Math.max(history.tokens, tokens)
  for (const { topic, trigger } of history.items)
    if (trigger && topic?.startsWith('skills:')) loadSkillsAbove(agent, trigger)
  for (const skill of skillsOf(agent)) if (history.hasTopic(`skill:${skill.name}`)) keepSkill(agent, skill)

  const calls = history.messages.flatMap(({ content }) => callsOf(content))
  const todos = calls.findLast(({ name }) => name === 'TodoWrite')?.input.todos
  if (Array.isArray(todos)) workspace.todos = todos as Todo[]
  recallFiles(agent, calls, answeredAt)
}

/** Without this, a Write would go over what someone changed between the two runs. */
function recallFiles(
  { workspace, runtime }: Agent,
  calls: readonly ToolUseBlock[],
  answeredAt: ReadonlyMap<string, number>,
): void {
  const lastSeen = new Map<string, number>()
  for (const { id, name, input } of calls) {
    const file = input.file_path ?? input.notebook_path ?? misnamedFile(name, input)
    const time = answeredAt.get(id)
    if (time && typeof file === 'string' && !name.startsWith('mcp__'))
      lastSeen.set(absolutePath(file, workspace.cwd, runtime.setup.places.home), time)
  }
  for (const [path, time] of lastSeen) markSeenAt(path, time, workspace)
}

/** A call is stored as the model wrote it, perhaps with `path` for `file_path`. */
function misnamedFile(name: string, input: JsonObject): unknown {
  const tool = FILE_TOOLS.includes(name) ? BUILTIN_TOOLS.find((builtin) => builtin.name === name) : undefined
  return tool && mended(input, tool.inputSchema).file_path
}
