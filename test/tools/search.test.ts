import fs from 'node:fs'
import { call, expect, hook, test } from '../support/index.ts'

const grep = (pattern, extra?) => call('Grep', { pattern, ...extra })
const lines = (pattern, extra?) => grep(pattern, { output_mode: 'content', ...extra })
const glob = (pattern, extra?) => call('Glob', { pattern, ...extra })
const texts = (run) => run.results.map(({ text }) => text)

test('Grep has three modes, filters and context', async ({ world }) => {
  world.files({
    'a.ts': 'up\r\nNeedle\r\ndown\r\n',
    'b/c.py': 'needle needle\n',
    'out/d.ts': 'needle\n',
    '.gitignore': 'out\n',
  })
  const run = await world.run([
    grep('needle'),
    lines('needle$', { '-i': true, '-C': 1, glob: '*.{ts,js}, *.md' }),
    grep('needle', { output_mode: 'count', '-i': true }),
    lines('ne+dle', { type: 'py', '-o': true, '-n': false }),
    lines('up.*down', { multiline: true, path: 'a.ts' }),
    lines('needle', { path: 'out/d.ts' }),
    lines('--files'),
    grep('\\r$'),
  ])
  expect(texts(run)).toEqual([
    'Found 1 file\nb/c.py',
    'a.ts-1-up\na.ts:2:Needle\na.ts-3-down',
    'a.ts:1\nb/c.py:1\nFound 2 occurrences in 2 files.',
    'b/c.py:needle\nb/c.py:needle',
    '1:up\n2:Needle\n3:down',
    '1:needle',
    'No matches found',
    'Found 1 file\na.ts',
  ])
})

test('a denied file is in no list, count or context line', async ({ world }) => {
  world.files({ 'open.txt': 'needle\n', 'vault/key.txt': 'hunter2\nneedle\n', 'odd\nname.pem': 'hunter2 needle\n' })
  world.sh('ln -s vault/key.txt alias.txt; ln -s vault door')
  world.settings({ permissions: { deny: ['Read(vault/**)', 'Read(*.pem)'] } })
  const run = await world.run([
    grep('needle'),
    lines('needle', { '-B': 5 }),
    grep('needle', { output_mode: 'count' }),
    glob('**/*.txt'),
    lines('needle', { path: 'door' }),
    lines('needle', { path: 'alias.txt', '-B': 5 }),
  ])
  expect(texts(run).slice(0, 4)).toEqual([
    'Found 1 file\nopen.txt',
    'open.txt:1:needle',
    'open.txt:1\nFound 1 occurrence in 1 file.',
    'open.txt',
  ])
  expect(run.last).not.toMention('hunter2')
})

test("ripgrep's config file is not read", async ({ world }) => {
  world.files({ 'a.txt': 'needle\n', 'pre.sh': '#!/bin/sh\ntouch ran\n', rc: '--pre=./pre.sh\n' })
  const run = await world.run([lines('needle')], { env: { RIPGREP_CONFIG_PATH: world.path('rc') } })
  expect([texts(run), world.exists('ran')]).toEqual([['a.txt:1:needle'], false])
})

test('results are paged in a stable order', async ({ world }) => {
  world.files(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`f${1000 + index}`, 'hit\nhit\n'])))
  const run = await world.run([lines('hit'), lines('hit', { offset: 499, head_limit: 2 }), glob('f*')])
  expect(run.results[0].text.split('\n')).toHaveLength(251)
  expect(run.results[1].text).toMention('f1249:2:hit\nf1250:1:hit\n[', 'offset 501')
  expect(run.results[2].text).toMention('100 of 300')
})

test('a bad pattern or path is an error', async ({ world }) => {
  world.sh('mkfifo pipe; touch a')
  const run = await world.run([grep('a('), grep('a', { path: 'nowhere' }), grep('a', { path: 'pipe' }), glob('{a')])
  expect(run.results.map(({ error }) => error)).toEqual([true, true, true, true])
  expect(run.results[0].text).toMention('unclosed group')
})

test('Glob lists the newest last, with hidden and ignored files', async ({ world }) => {
  world.files({ 'src/old.ts': '', 'src/deep/new.ts': '', 'out/.hidden.ts': '', '.gitignore': 'out\n' })
  for (const [time, name] of ['src/old.ts', 'out/.hidden.ts', 'src/deep/new.ts'].entries()) {
    fs.utimesSync(world.path(name), time + 1, time + 1)
  }
  const run = await world.run([glob('**/*.ts'), glob('src/*.ts'), glob(world.path('src/deep/*')), glob('**/HEAD')])
  expect(texts(run)).toEqual([
    'src/old.ts\nout/.hidden.ts\nsrc/deep/new.ts',
    'src/old.ts',
    'src/deep/new.ts',
    'No files found',
  ])
})

test('a pattern that leads out of the project needs approval', async ({ world }) => {
  world.home({ 'private/diary.txt': '' })
  const run = await world.run([glob('../home/private/*'), glob(world.homePath('private/*')), glob('~/private/*')])
  expect(run.results.map(({ error }) => error)).toEqual([true, true, true])
  expect(run.last).not.toMention('diary')
})

test('where thousands of files match, pages neither repeat nor skip one, and hold no denied one', async ({ world }) => {
  const names = Array.from({ length: 1300 }, (_, i) => `${i % 2 ? 'a' : 'a-b'}/${'n'.repeat(200)}${i}`)
  world.files(Object.fromEntries(names.map((name, i) => [name, `hit${i}\n`])))
  world.files({ 'a/0.key': 'hit-secret' })
  world.settings({ permissions: { deny: ['Read(*.key)'] } })
  const pages = Array.from({ length: 13 }, (_, page) => lines('hit', { head_limit: 100, offset: 100 * page }))
  const hits = texts(await world.run([lines('hit', { head_limit: 5 }), ...pages])).map((text) => text.match(/hit\S+/g))
  expect(hits[0]).toEqual(hits[1].slice(0, 5))
  expect(hits.slice(1).flat().sort()).toEqual(names.map((_, i) => `hit${i}`).sort())
})

test('a denied file stays hidden when its folder is searched through a link', async ({ world }) => {
  world.files({ 'real/open': 'needle', 'real/secret': 'needle' })
  fs.symlinkSync('real', world.path('link'))
  world.settings({ permissions: { deny: ['Read(./real/sec*)'] } })
  const run = await world.run([lines('needle', { path: 'link' }), glob('link/*')])
  expect(texts(run)).toEqual(['link/open:1:needle', 'link/open'])
})

test('a file that is named is searched once approved, but not if it is denied or leads to one that is', async ({
  world,
}) => {
  world.files({ 'a.env': 'needle', 'a.key': 'needle' })
  fs.symlinkSync('a.key', world.path('link'))
  const approval = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } }
  world.settings({
    ...hook('PermissionRequest', '', `echo '${JSON.stringify(approval)}'`),
    permissions: { ask: ['Read(*.env)'], deny: ['Read(*.key)'] },
  })
  const run = await world.run(['a.env', 'a.key', 'link'].map((path) => lines('needle', { path })))
  expect(texts(run)).toEqual(['1:needle', expect.stringContaining('denied'), expect.stringContaining('denied')])
})
