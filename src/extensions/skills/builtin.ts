import type { Setup, Skill } from '../../setup/types.ts'

const INIT = builtin({
  name: 'init',
  description: 'Write a CLAUDE.md for this project',
  argumentHint: '[what to stress]',
  body: `Write this project's CLAUDE.md: what a capable newcomer needs and could not guess. It is sent with every request.

1. Read the README, manifests, CI files and a few typical sources and tests. Read any AGENTS.md, .cursorrules, .cursor/rules and .github/copilot-instructions.md too.
2. Write down the exact commands to build, lint, test and run a single test; how the main parts fit together; conventions that differ from the usual; and traps, such as generated files or required services.
3. Check each command and path against the repository. Leave out guesses, generic advice, file listings and secrets. Aim for under 60 lines.

If AGENTS.md exists, import it with the line \`@AGENTS.md\` instead of copying it, since a CLAUDE.md takes its place. If CLAUDE.md exists, keep what it says and propose changes before you edit it.`,
})

const REVISE = builtin({
  name: 'revise-claude-md',
  description: 'Propose what this conversation should add to CLAUDE.md',
  body: `Look back over this conversation for what would have saved time if you had known it at the start: commands that worked, conventions, ways of testing, quirks of the environment, and whatever the user corrected.

Read the instruction files as they are now. Drop what they already say, what the code makes obvious, what will not come up again, and any secret. Note lines that this conversation proved wrong.

Propose each change as a small diff, one line for each lesson, with its reason. What holds for the team goes in the nearest CLAUDE.md; what holds for this user or machine goes in CLAUDE.local.md. If nothing is worth keeping, say so. Edit no file until the user agrees.`,
})

const IMPROVER = builtin({
  name: 'claude-md-improver',
  description: 'Audit, score and improve CLAUDE.md files',
  modelInvocable: true,
  body: `Audit this project's CLAUDE.md files and rules. First run \`reins doctor --json\`: its findings name dead paths, missing scripts, stale TODOs and excess length. If you cannot run it, look for those yourself. Then read each file, and check its other claims against the repository.

Score each file out of 100, citing lines as evidence:
- Commands, 20: how to build, test and lint
- Architecture, 20: what lives where, and why
- Traps, 15: what nobody would guess
- Brevity, 15: no line is generic or repeats the code
- Currency, 15: every command and path still works
- Readiness, 15: each instruction can be followed as written

Show the scores in a table, then the faults, worst first, then the diffs that would mend them. Edit no file until the user agrees.`,
})

/** The user's skills and the built-in ones. One of the user's replaces a built-in of the same name. */
export function availableSkills({ skills, options }: Setup): Skill[] {
  if (options.bare || options.disableSkills) return skills
  return [...skills, ...[INIT, REVISE, IMPROVER].filter(({ name }) => !skills.some((skill) => skill.name === name))]
}

function builtin(fields: Pick<Skill, 'name' | 'description' | 'body'> & Partial<Skill>): Skill {
  const nothing = { argumentNames: [], allowedTools: [], disallowedTools: [], hooks: [], directory: '' }
  return {
    ...nothing,
    modelInvocable: false,
    userInvocable: true,
    origin: { scope: 'builtin', file: 'built-in' },
    ...fields,
  }
}
