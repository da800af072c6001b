import fs from 'node:fs'
import { describe } from 'vitest'
import { bash, call, calls, edit, expect, read, say, sleep, test, write } from '../support/index.ts'

const EDITS = { args: ['--permission-mode', 'acceptEdits'] }
const waitFor = (file) => `timeout 30 sh -c 'until [ -e ${file} ]; do sleep 0.1; done'`
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

test('the agent reads, fixes and tests a file', async ({ world }) => {
  world.files({ 'sum.js': 'console.log(2 - 3)\n' })
  const run = await world.run(
    [read(world.path('sum.js')), edit(world.path('sum.js'), '2 - 3', '2 + 3'), bash('node sum.js')],
    { allow: 'Bash,Read,Edit' },
  )
  expect(run.results[2].text.trim()).toBe('5')
})

test('Read numbers lines and honours offset and limit', async ({ world }) => {
  world.files({ 'a.txt': 'one\ntwo\nthree\nfour\n' })
  const [{ text }] = (await world.run([read(world.path('a.txt'), { offset: 2, limit: 2 })])).results
  expect(text).toMatch(/2\W+two\s+3\W+three/)
  expect(text).not.toMention('four')
})

test('Read sends an image as an image', async ({ world }) => {
  world.files({ 'a.png': Buffer.from(PIXEL, 'base64') })
  const run = await world.run([read(world.path('a.png'))])
  expect(run.results[0].content.some((block) => block.type === 'image')).toBe(true)
})

test('Write creates parent folders', async ({ world }) => {
  await world.run([write(world.path('a/b/c.txt'), 'héllo\n')], EDITS)
  expect(world.read('a/b/c.txt')).toBe('héllo\n')
})

test('Edit refuses an ambiguous or absent match, and replace_all takes every one', async ({ world }) => {
  const file = world.path('a.txt')
  world.files({ 'a.txt': 'x x\n' })
  const run = await world.run(
    [read(file), edit(file, 'x', 'y'), edit(file, 'q', 'y'), edit(file, 'x', '$&z', { replace_all: true })],
    EDITS,
  )
  expect(run.results.slice(1).map((result) => result.error)).toEqual([true, true, false])
  expect(world.read('a.txt')).toBe('$&z $&z\n')
})

test('Edit keeps CRLF line ends and the run bit', async ({ world }) => {
  world.files({ 'a.sh': 'one\r\ntwo\r\nthree\r\n' })
  await world.run([read(world.path('a.sh')), edit(world.path('a.sh'), 'one\ntwo', 'uno\ndos')], EDITS)
  expect(world.read('a.sh')).toBe('uno\r\ndos\r\nthree\r\n')
  expect(fs.statSync(world.path('a.sh')).mode & 0o100).toBe(0o100)
})

test('Write refuses a file that changed since it was read', async ({ world }) => {
  world.files({ 'a.txt': 'old\n' })
  const later = async () => {
    await sleep(30)
    world.files({ 'a.txt': 'a person typed this\n' })
    return write(world.path('a.txt'), 'new\n')
  }
  const run = await world.run([read(world.path('a.txt')), later], EDITS)
  expect(run.results[1].error).toBe(true)
  expect(world.read('a.txt')).toBe('a person typed this\n')
})

test('Bash reports failure with its output and exit code', async ({ world }) => {
  const [result] = (await world.run([bash('echo OUT; echo ERR >&2; exit 3')], { allow: 'Bash' })).results
  expect(result.error).toBe(true)
  expect(result.text).toMention('OUT', 'ERR', '3')
})

test('Bash keeps its working directory', async ({ world }) => {
  world.files({ 'sub/a': '' })
  const run = await world.run([bash('cd sub'), bash('pwd')], { allow: 'Bash' })
  expect(run.results[1].text).toMention(world.path('sub'))
})

test('Bash survives a command that reads standard input or outlasts its timeout', async ({ world }) => {
  const slow = bash(`${waitFor('go')} || touch waited-it-out`, { timeout: 500 })
  // The slow command may be moved to the background, and its end then starts one more turn.
  const run = await world.run([bash('cat'), slow, bash('touch go; echo alive')], {
    allow: 'Bash',
    fallback: say('done'),
  })
  expect(run.results[2].text).toMention('alive')
  expect(world.exists('waited-it-out')).toBe(false)
})

test('Bash output is capped', async ({ world }) => {
  const run = await world.run([bash('seq 1 500000')], { allow: 'Bash' })
  expect(run.results[0].text.length).toBeLessThan(40_000)
})

test('Bash runs in the background', async ({ world }) => {
  const background = bash(`${waitFor('go')} && touch late`, { run_in_background: true })
  const run = await world.run([background, bash('ls late'), bash(`touch go; ${waitFor('late')}`)], { allow: 'Bash' })
  expect(run.results.map((result) => result.error)).toEqual([false, true, false])
})

test('Grep and Glob search the project', async ({ world }) => {
  world.files({
    'src/a.ts': 'const needle = 1\n',
    'src/b.md': 'needle\n',
    'out/c.ts': 'needle\n',
    '.gitignore': 'out\n',
  })
  const run = await world.run(
    [calls(['Grep', { pattern: 'need.e', glob: '*.ts', output_mode: 'content' }], ['Glob', { pattern: 'src/*.md' }])],
    { args: ['--tools', 'Grep,Glob'] },
  )
  expect(run.results[0].text).toMention('a.ts', 'const needle')
  expect(run.results[0].text).not.toMention('b.md', 'c.ts')
  expect(run.results[1].text).toMention('b.md')
})

test('NotebookEdit replaces a cell', async ({ world }) => {
  world.files({
    'n.ipynb': {
      nbformat: 4,
      nbformat_minor: 5,
      metadata: {},
      cells: [{ id: 'c1', cell_type: 'code', source: ['1'], metadata: {}, outputs: [], execution_count: null }],
    },
  })
  await world.run(
    [
      read(world.path('n.ipynb')),
      call('NotebookEdit', { notebook_path: world.path('n.ipynb'), cell_id: 'c1', new_source: '2 + 2' }),
    ],
    EDITS,
  )
  expect([world.json('n.ipynb').cells[0].source].flat().join('')).toBe('2 + 2')
})

test('changing calls of one turn run in order', async ({ world }) => {
  await world.run([calls(['Bash', { command: 'sleep 0.3; echo a >> log' }], ['Bash', { command: 'echo b >> log' }])], {
    allow: 'Bash',
  })
  expect(world.read('log')).toBe('a\nb\n')
})

describe('beyond Claude Code', () => {
  test('Edit changes no byte outside the match', async ({ world }) => {
    const bytes = (word) => Buffer.from(`caf\xe9\r\n${word}\nend\r\n`, 'latin1')
    world.files({ 'a.txt': bytes('old') })
    await world.run([read(world.path('a.txt')), edit(world.path('a.txt'), 'old', 'new')], EDITS)
    expect(fs.readFileSync(world.path('a.txt'))).toEqual(bytes('new'))
  })
})
