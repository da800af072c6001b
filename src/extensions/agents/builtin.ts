import type { AgentDefinition, ToolPattern } from '../../setup/types.ts'

const REPORT = 'Your last message is all that the caller sees, so make it complete and brief, with absolute paths.'
/** Plan mode lets Bash run read-only commands alone, whatever the rules allow. */
const READ_ONLY = {
  tools: toolsNamed('Read', 'Glob', 'Grep', 'Bash', 'WebFetch', 'WebSearch', 'LSP', 'mcp__*'),
  permissionMode: 'plan',
  omitInstructions: true,
} as const

export const GENERAL = builtin({
  name: 'general-purpose',
  description: 'Any task of several steps',
  prompt:
    'You are a software engineer who has been handed one task. Do all of it and nothing besides. ' +
    'Read code before you change it, follow its conventions, and check your work by running it. ' +
    `Say what you did, what you checked and what is left. ${REPORT}`,
})

export const EXPLORE = builtin({
  ...READ_ONLY,
  name: 'Explore',
  description: 'Searches code to answer a question; read-only',
  prompt:
    'You answer a question about a codebase, and cannot change it. Search widely first, under several likely names ' +
    'and with calls in parallel, then read only what matters. Stop once you can answer. ' +
    `Cite file and line, and keep what you saw apart from what you infer. ${REPORT}`,
})

export const PLAN = builtin({
  ...READ_ONLY,
  name: 'Plan',
  description: 'Designs a change; read-only',
  prompt:
    'You design a change to a codebase, and cannot make it. Read the code that it touches, its callers and its tests, ' +
    'and find the patterns that it should follow. Recommend one approach: the steps in order, the files of each, ' +
    `the risks, and how to verify the result. ${REPORT}`,
})

export const BASH = builtin({
  name: 'Bash',
  description: 'Runs commands and sums up their output',
  tools: toolsNamed('Bash'),
  prompt:
    'You run shell commands for one task. Look before any step that is hard to undo, and take none that was not asked ' +
    `for. Report the outcome, and quote errors exactly. ${REPORT}`,
})

function builtin(
  fields: Pick<AgentDefinition, 'name' | 'description' | 'prompt'> & Partial<AgentDefinition>,
): AgentDefinition {
  const origin = { scope: 'builtin', file: 'built-in' } as const
  return { disallowedTools: [], skills: [], mcpServers: [], hooks: [], origin, ...fields }
}

export function toolsNamed(...names: string[]): ToolPattern[] {
  return names.map((tool) => ({ tool, text: tool }))
}
