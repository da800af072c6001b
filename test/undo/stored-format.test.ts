// The sample is a store as the first release wrote it. It is never regenerated: a new format gets a new sample.
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { expect, test, type World } from '../support/index.ts'
import { stateOf, turn, undo } from './support.ts'

function installSample(world: World) {
  const sample = JSON.parse(readFileSync(new URL('../fixtures/checkpoints-format-1.json', import.meta.url), 'utf8'))
  const store = `.reins/checkpoints/v1/${createHash('sha1').update(world.dir).digest('hex').slice(0, 20)}`
  for (const folder of sample.folders) mkdirSync(world.homePath(`${store}/${folder}`), { recursive: true })
  for (const [name, text] of Object.entries<string>(sample.text))
    world.home({ [`${store}/${name}`]: text.replaceAll('/project', world.dir) })
  for (const [name, data] of Object.entries<string>(sample.base64))
    world.home({ [`${store}/${name}`]: Buffer.from(data, 'base64') })
  // The project as the sample's two turns left it.
  world.files({ '.gitignore': '.env\n', 'a.txt': 'two\r\n', 'made.txt': 'made\n' })
}

test('stored checkpoints of format 1 are listed and undone', async ({ world }) => {
  installSample(world)
  expect((await undo(world, '--list')).stdout).toMatch(/1 {2}"count on".*\n +2 {2}"clean up"/)
  expect((await undo(world, '2')).code).toBe(0)
  expect(stateOf(world.dir)).toEqual({
    '.': 'folder',
    '.env': '100600 KEY=sample\n',
    '.gitignore': '100644 .env\n',
    'a.txt': '100644 one\r\n',
    link: '-> a.txt',
    'run.sh': '100755 echo run\n',
  })
})

test('a store of format 1 takes new turns', async ({ world }) => {
  installSample(world)
  const before = stateOf(world.dir)
  await turn(world, 'echo three > a.txt')
  expect([(await undo(world)).code, stateOf(world.dir)]).toEqual([0, before])
})
