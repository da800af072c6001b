import { bash, edit, expect, read, say, test, think, together } from '../support/index.ts'
import { settled, start, steady } from './start.ts'

test('a whole task, with an edit and a command to approve', async ({ world }) => {
  world.files({ 'sum.js': 'export function sum(a, b) {\n  return a - b\n}\n' })
  const { terminal } = await start(world, [
    together(think('The sign is wrong.'), say('Let me look.'), read('sum.js')),
    edit('sum.js', 'a - b', 'a + b'),
    bash('node -p 1+2'),
    say('Fixed **sum**:\n\n```js\nsum(1, 2)\n```\n\n| in | out |\n|---|---|\n| 1, 2 | 3 |'),
  ])
  await terminal.submit('fix sum')
  expect(steady(world, await terminal.waitFor('Edit sum.js?'))).toMatchInlineSnapshot(`
    "
    Reins · /project

    > fix sum

    ∴ The sign is wrong.

    ● Let me look.

    ● Read sum.js · 3 lines

    ────────────────────────────────────────────────────────────────────────────────
      Edit sum.js?

      Changing sum.js needs approval.

      1   export function sum(a, b) {
      2 -   return a - b
      2 +   return a + b
      3   }

      › 1. Yes
        2. Yes, and accept all edits  for this session
        3. No, and say what to do instead

      ↑↓ move · enter choose · esc refuse and stop"
  `)
  terminal.press('enter')
  expect(steady(world, await terminal.waitFor('Run this command?')).split(/─+\n/)[1]).toMatchInlineSnapshot(`
    "  Run this command?

      \`node -p 1+2\` needs approval.

        node -p 1+2

      › 1. Yes
        2. Yes, and always allow Bash(node -p 1+2)  saved in
           .claude/settings.local.json
        3. No, and say what to do instead

      ↑↓ move · enter choose · esc refuse and stop"
  `)
  terminal.press('2')
  await settled(terminal, '└')
  expect(steady(world, terminal.text)).toMatchInlineSnapshot(`
    "
    Reins · /project

    > fix sum

    ∴ The sign is wrong.

    ● Let me look.

    ● Read sum.js · 3 lines

    ● Edit sum.js · +1 -1
      1   export function sum(a, b) {
      2 -   return a - b
      2 +   return a + b
      3   }

    ● Bash node -p 1+2
      │ 3

    ● Fixed sum:

        sum(1, 2)

      ┌──────┬─────┐
      │ in   │ out │
      ├──────┼─────┤
      │ 1, 2 │ 3   │
      └──────┴─────┘

    ────────────────────────────────────────────────────────────────────────────────
    >
    ────────────────────────────────────────────────────────────────────────────────
      ? for shortcuts"
  `)
  expect(world.read('sum.js')).toMention('a + b')
  expect(world.json('.claude/settings.local.json').permissions.allow).toEqual(['Bash(node -p 1+2)'])
  terminal.press('ctrl+d', 'ctrl+d')
  expect(await terminal.exited).toBe(0)
  expect(terminal.screen).toMatch(/reins --resume [\da-f-]{36}$/)
})
