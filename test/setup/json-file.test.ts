import { lstatSync, statSync } from 'node:fs'
import { findPlaces } from '../../src/setup/places.ts'
import { saveRules } from '../../src/setup/settings/save.ts'
import { updateJsonFile } from '../../src/store/json-file.ts'
import { expect, test } from '../support/index.ts'

const LOCAL = '.claude/settings.local.json'
const lines = (...allow: string[]) =>
  [
    '\uFEFF{',
    '\t// ours',
    '\t"hooks": {"Stop":[ ]},',
    '\t"permissions": {',
    '\t\t"allow": [',
    ...allow,
    '\t\t]',
    '\t},',
    '\t"novel": 1.50,',
    '}',
  ].join('\r\n')

test('saving a rule changes one line and keeps every other byte', async ({ world }) => {
  const places = findPlaces(world.dir, world.env())
  world.files({ [LOCAL]: lines('\t\t\t"Read" // why') })
  await saveRules(places, 'local', 'allow', ['Read', 'Bash(ls)'], 'add')
  expect(world.read(LOCAL)).toBe(lines('\t\t\t"Read", // why', '\t\t\t"Bash(ls)"'))
  await saveRules(places, 'local', 'allow', ['Bash(ls)'], 'remove')
  expect(world.read(LOCAL)).toBe(lines('\t\t\t"Read" // why'))
})

test('a new file is laid out as people write it', async ({ world }) => {
  await updateJsonFile(world.path('a/b.json'), () => [
    { path: ['a', 'b'], value: [1] },
    { path: ['c'], value: 2 },
  ])
  expect(world.read('a/b.json')).toBe(`${JSON.stringify({ a: { b: [1] }, c: 2 }, null, 2)}\n`)
})

test.for(['{\n"a": [1\n}', '[1]', '{"a": 1}', '{"a": {}, "a": {}}'])(
  '%j is never overwritten',
  async (text, { world }) => {
    world.files({ 'x.json': text })
    await expect(updateJsonFile(world.path('x.json'), () => [{ path: ['a', 'b'], value: 1 }])).rejects.toThrow(
      'left as it is',
    )
    expect(world.read('x.json')).toBe(text)
  },
)

test('twelve writers lose nothing, and a link and its target’s mode stay', async ({ world }) => {
  world.sh('echo {} > real.json && chmod 640 real.json && ln -s real.json link.json')
  const add = (key: number) => updateJsonFile(world.path('link.json'), () => [{ path: [`k${key}`], value: key }])
  await Promise.all(Array.from({ length: 12 }, (_, key) => add(key)))
  expect(Object.keys(world.json('real.json'))).toHaveLength(12)
  expect([lstatSync(world.path('link.json')).isSymbolicLink(), statSync(world.path('real.json')).mode & 0o777]).toEqual(
    [true, 0o640],
  )
})
