// What `reins new` writes. Each example works as it stands, here and in Claude Code.
import type { JsonObject } from '../../../base/schema.ts'

interface Template {
  /** By path from the launch folder. */
  files: Record<string, string>
  /** A `PreToolUse` entry for the project's settings. */
  hook?: JsonObject
  next: string
}

const GUARD = `// Runs before each Bash call. Exit 2 refuses the call and gives stderr to the model; exit 0 leaves it to the rules.
import { json } from 'node:stream/consumers'

const event = await json(process.stdin)

if (/\\bgit\\b.*\\scommit\\b.*\\s--no-verify\\b/.test(event.tool_input.command)) {
  console.error('Blocked: --no-verify skips the commit checks. Fix what they report instead.')
  process.exit(2)
}
`

const GUARD_TEST = `# In bypassPermissions mode the call would be allowed, so a denial is the hook's doing.
- { tool: Bash, input: git commit --no-verify -m wip, mode: bypassPermissions, expect: deny, reason: commit checks }
- { tool: Bash, input: git commit -m wip, mode: bypassPermissions, expect: allow }
`

const SKILL = `---
# The model chooses a skill by its description: say what it does and when to use it.
description: Lists what is unfinished in the working tree. Use when asked what is left to do.
argument-hint: "[area]"
---

Changed files:

!\`git status --short\`

Read these files and list what is unfinished: stubs, debugging output and missing tests.
If an area is named here, keep to it: $ARGUMENTS
`

const RULE = `---
# The rule loads once a matching file is used. Without paths, it always loads.
paths:
  - "**/*.{test,spec}.*"
---

- Name each test after the behaviour that it checks.
- See a new test fail before you make it pass.
`

const agent = (name: string): string => `---
name: "${name}"
# The model delegates by the description: say what the agent does and when to use it.
description: Finds behaviour that no test covers. Use after a feature has been added.
tools: Read, Grep, Glob
---

Read the code that you are pointed to, and its tests. Report each behaviour that no test would notice breaking, with its
file and line and the test that would cover it.
`

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

const guardEntry = (script: string): JsonObject => ({
  matcher: 'Bash',
  hooks: [{ type: 'command', command: `node "${script}"`, onFailure: 'block' }],
})

export const TEMPLATES = {
  hook: (name: string): Template => ({
    files: { [`.claude/hooks/${name}.mjs`]: GUARD, [`.claude/tests/${name}.yaml`]: GUARD_TEST },
    hook: guardEntry(`\${CLAUDE_PROJECT_DIR}/.claude/hooks/${name}.mjs`),
    next: 'It refuses `git commit --no-verify`. Make it your own, then run `reins trust` and `reins test`.',
  }),
  skill: (name: string): Template => ({
    files: { [`.claude/skills/${name}/SKILL.md`]: SKILL },
    next: `Make it your own, then type /${name}.`,
  }),
  agent: (name: string): Template => ({
    files: { [`.claude/agents/${name}.md`]: agent(name) },
    next: `Make it your own, then mention @agent-${name} in a prompt.`,
  }),
  rule: (name: string): Template => ({
    files: { [`.claude/rules/${name}.md`]: RULE },
    next: 'It applies to test files. Change its paths and its text to suit.',
  }),
  plugin: (name: string): Template => ({
    files: {
      [`${name}/.claude-plugin/plugin.json`]: json({ name, version: '0.1.0', description: 'A skill and a guard' }),
      [`${name}/skills/unfinished/SKILL.md`]: SKILL,
      [`${name}/hooks/hooks.json`]: json({
        hooks: { PreToolUse: [guardEntry('${CLAUDE_PLUGIN_ROOT}/hooks/guard.mjs')] },
      }),
      [`${name}/hooks/guard.mjs`]: GUARD,
      [`${name}/tests/guard.yaml`]: GUARD_TEST,
    },
    next: `Try it with \`reins --plugin-dir ${name}\`, and test it with \`reins test --plugin-dir ${name} ${name}/tests\`.`,
  }),
}

export type Kind = keyof typeof TEMPLATES
