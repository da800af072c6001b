import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { expect, read, say, test, write } from '../support/index.ts'

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
const STARTER = fromRoot('starter')
const WITH_STARTER = { allow: 'Write', args: ['--plugin-dir', STARTER] }

test('its guards pass the cases that it ships', async ({ world }) => {
  const { code, stdout } = await world.exec(['test', '--plugin-dir', STARTER, `${STARTER}/tests`])
  expect(code, stdout).toBe(0)
})

test('it installs from the repository as a marketplace, and then guards through a link', async ({ world }) => {
  world.sh(`mkdir ../market && cp -r '${STARTER}' '${fromRoot('.claude-plugin')}' ../market`)
  for (const args of [
    ['validate', STARTER],
    ['marketplace', 'add', '../market'],
    ['install', 'starter@reins', '--yes'],
  ])
    expect((await world.exec(['plugin', ...args])).code).toBe(0)
  world.files({ '.env': 'SECRET_VALUE' })
  world.sh('ln -s .env notes.txt')
  const run = await world.run([read('notes.txt')])
  expect(run.results[0].text).toMention('may hold secrets')
  expect(run.first).toMention('starter:reviewer', 'starter:review')
})

test('an edit is formatted, then type-checked, then tested', async ({ world }) => {
  const logs = (name: string) => `#!/bin/sh\necho ${name} "$@" >> log\n`
  world.files({
    'package.json': {},
    'tsconfig.json': { compilerOptions: { types: [] } },
    'node_modules/.bin/prettier': logs('prettier'),
    'node_modules/.bin/vitest': logs('vitest'),
  })
  world.sh(`chmod +x node_modules/.bin/* && ln -s '${fromRoot('node_modules/.bin/tsc')}' node_modules/.bin/tsc`)
  const run = await world.run(
    [write('a b.ts', 'export const n: number = "1"'), write('a b.ts', 'export const n = 1')],
    WITH_STARTER,
  )
  expect(run.requests[1].text).toMention('TS2322')
  expect(world.read('log').match(/^\w+/gm)).toEqual(['prettier', 'prettier', 'vitest'])
})

test('failing tests send the agent back once, and only after an edit', async ({ world }) => {
  world.files({ 'package.json': { scripts: { test: 'echo run >> log; echo TEST_BROKE; exit 1' } } })
  await world.run([], WITH_STARTER)
  expect(world.exists('log')).toBe(false)
  const run = await world.run([write('a.js'), say('early')], WITH_STARTER)
  expect([world.read('log'), run.requests.length]).toEqual(['run\nrun\n', 3])
  expect(run.last).toMention('TEST_BROKE')
  expect(run.stderr).toMention('The tests still fail')
})

test('its skills arrive with the changes, or the issue, in them', async ({ world }) => {
  world.files({ 'a.txt': 'STAGED_TEXT', 'bin/gh': '#!/bin/sh\necho "GH $1 $2 $3"\n' })
  world.sh('chmod +x bin/gh && git add a.txt')
  const env = { PATH: `${world.path('bin')}:${process.env.PATH}` }
  const textOf = async (prompt: string) => (await world.run([], { ...WITH_STARTER, prompt, env })).first
  expect(await textOf('/starter:review')).toMention('+STAGED_TEXT')
  expect(await textOf('/starter:summarize-changes')).toMention('+STAGED_TEXT')
  expect(await textOf('/starter:fix-issue 42 mind the cache')).toMention('GH issue view 42', 'mind the cache')
})

test('a notification cannot carry an escape sequence of its own', () => {
  const input = JSON.stringify({ message: 'Allow\x1b[2J?' })
  const output = execFileSync(process.execPath, [`${STARTER}/hooks/notify.mjs`], { input, encoding: 'utf8' })
  expect(JSON.parse(output)).toEqual({ terminalSequence: '\x1b]9;Agent: Allow [2J?\x07\x07' })
})
