// Turns a tool's name and a short input, as a person gives them, into a call that the gate can judge.
import { UserError } from '../../../base/errors.ts'
import { isObject, type JsonObject, parseJson } from '../../../base/schema.ts'
import type { Agent } from '../../../engine/agent/agent.ts'
import { type PreparedCall, withInput } from '../../../engine/gate/prepare.ts'
import { toolContext } from '../../../engine/tools/context.ts'
import { ownTools } from '../../../engine/tools/toolset.ts'
import { didYouMean } from '../../../setup/problems.ts'
import { canonicalToolName } from '../../../setup/rules/tool-names.ts'
import type { Tool } from '../../../tools/types.ts'

interface InputShape {
  required?: string[]
  properties?: Record<string, { type?: unknown }>
}

const CALL_ID = 'toolu_rehearsal'

/** `given` is the whole input, as a value or as JSON, or the tool's main argument alone. */
export function describedCall(agent: Agent, name: string, given: string | JsonObject = {}): PreparedCall {
  const tool = toolNamed(agent, canonicalToolName(name))
  const context = toolContext(agent, CALL_ID, new AbortController().signal)
  const prepared = withInput({ id: CALL_ID, tool, context }, inputFor(tool, given))
  if ('fault' in prepared) throw new UserError(prepared.fault)
  return prepared
}

function toolNamed(agent: Agent, name: string): Tool {
  if (/^mcp__.+__./.test(name)) return serverTool(name)
  const tools = ownTools(agent)
  const tool = tools.find((each) => each.name === name)
  if (tool) return tool
  const names = tools.map((each) => each.name)
  const hint = didYouMean(name, names) ?? `Choose from ${names.join(', ')}, or mcp__<server>__<tool>.`
  throw new UserError(`There is no tool named ${name}. ${hint}`)
}

/** No server is started, so its tool counts as one that changes things. */
function serverTool(name: string): Tool {
  return {
    name,
    description: '',
    inputSchema: { type: 'object' },
    describe: () => ({ title: name, access: { kind: 'external', readOnly: false } }),
    run: () => Promise.reject(new Error('A rehearsal runs no tool.')),
  }
}

function inputFor({ name, inputSchema }: Tool, given: string | JsonObject): JsonObject {
  const { required = [], properties = {} } = inputSchema as InputShape
  const texts = required.filter((field) => properties[field]?.type === 'string')
  const main = name === 'Agent' ? 'subagent_type' : texts[0]
  const blanks = Object.fromEntries(texts.filter((field) => field !== main).map((field) => [field, '']))
  const value = typeof given === 'string' ? parseJson(given) : given
  if (isObject(value)) return { ...blanks, ...value }
  if (main && !/^\s*\{\s*"\w+"\s*:/.test(String(given))) return { ...blanks, [main]: given }
  throw new UserError(`The input of ${name} must be a JSON object, and this is not one: ${given}`)
}
