import fs from 'node:fs'
import { bash, cut, edit, expect, hook, read, say, sleep, stall, test, together } from '../support/index.ts'
import { Terminal } from '../support/terminal.ts'
import { ANYTHING, slowly, undo, untilSaved } from './support.ts'

test('the first snapshot is taken while the reply is still coming', async ({ world }) => {
  world.files({ a: 'old' })
  const drive = (child) => untilSaved(world, 'a', 'old').finally(() => child.kill('SIGINT'))
  await world.run([stall(bash('rm a'), -2)], { ...ANYTHING, drive })
  expect(world.read('a')).toBe('old')
  expect((await undo(world)).stderr).toMention('no turn')
})

test('the last snapshot is taken while the model thinks, and leaves out what the user does then', async ({ world }) => {
  world.files({ a: 'old', mine: 'old' })
  const answer = async () => {
    await untilSaved(world, 'a', 'new')
    fs.rmSync(world.path('mine'))
    return say('done')
  }
  await world.run([slowly(bash('echo new > a')), answer], ANYTHING)
  expect((await undo(world)).code).toBe(0)
  expect([world.read('a'), world.exists('mine')]).toEqual(['old', false])
})

test('a later command, edit or hook is undone too', async ({ world }) => {
  world.files({ a: 'old', b: 'old', c: 'old', d: 'old' })
  world.settings(hook('Stop', '', 'echo hook > d'))
  const once = (name, text, step) => () => untilSaved(world, name, text).then(() => step)
  const script = [
    [read('c'), bash('echo new > a')],
    [once('a', 'new', bash('echo new > b')), once('b', 'new', edit('c', 'old', 'new')), once('c', 'new', say('done'))],
  ]
  await world.run(script, ANYTHING)
  expect(world.read('d')).toBe('hook\n')
  await undo(world)
  expect(world.sh('cat a b c d')).toBe('oldoldoldold')
})

test('what the user saves while a long reply goes on is brought back', async ({ world }) => {
  world.files({ a: 'old' })
  const drive = () => untilSaved(world, 'a', 'old').then(() => world.files({ a: 'user' }))
  const reply = together(bash('rm a'), ...Array(10).fill(say('And so on.')))
  await world.run([slowly(reply)], { ...ANYTHING, drive })
  await undo(world)
  expect(world.read('a')).toBe('user')
})

test('what the user saves before a reply is tried again is brought back', async ({ world }) => {
  world.files({ a: 'old' })
  const retry = () => {
    world.files({ a: 'user' })
    return bash('rm a')
  }
  await world.run([cut(slowly(bash('rm a')), -1), retry], ANYTHING)
  await undo(world)
  expect(world.read('a')).toBe('user')
})

test("a project's first snapshot runs while the user decides, and what they save then is brought back", async ({
  world,
}) => {
  world.files({ a: 'old' })
  const model = await world.serve([slowly(bash('rm a')), say('Removed.')])
  const terminal = new Terminal(world, ['go'], { env: model.env })
  await terminal.waitFor('1. Yes')
  await untilSaved(world, 'a', 'old')
  world.files({ a: 'user' })
  await expect.poll(() => terminal.press('enter') ?? world.exists('a'), { interval: 300 }).toBe(false)
  await expect.poll(async () => (await undo(world)).stdout).toMention('Undone')
  expect(world.read('a')).toBe('user')
})

test('an edit before the command in one reply is undone with it', async ({ world }) => {
  world.files({ a: 'old', b: 'old' })
  await world.run([read('a'), slowly(together(edit('a', 'old', 'new'), bash('rm b')), 50)], ANYTHING)
  expect((await undo(world)).code).toBe(0)
  expect(world.sh('cat a b')).toBe('oldold')
})

test('a command that only reads, or that will be refused, starts no snapshot', async ({ world }) => {
  const thinking = () => sleep(100).then(() => say('done'))
  await world.run([slowly(bash('ls'), 50), slowly(bash('touch a'), 50), thinking])
  expect(fs.existsSync(world.homePath('.reins/checkpoints'))).toBe(false)
})
