import fs from 'node:fs'
import fc from 'fast-check'
import { Checkpoints } from '../../src/store/checkpoints/checkpoints.ts'
import { expect, sleep, test, World } from '../support/index.ts'
import { stateOf, untilSaved } from './support.ts'

function open(world: World, env = {}) {
  const warn = (text) => expect.fail(text)
  const places = { root: world.dir, home: world.homeDir, reinsDir: world.homePath('.reins') }
  const checkpoints = new Checkpoints({ ...places, env: world.env(env), conversationId: 'one', warn })
  const turn = async (id: string, change: () => unknown, path?: string) => {
    await checkpoints.beforeChange({ id, label: id }, world, path)
    change()
    await checkpoints.endTurn()
  }
  const rewind = async (id: string) => checkpoints.restore(await checkpoints.planRestore(id))
  return { checkpoints, turn, rewind }
}

test('any run of turns is undone exactly', async () => {
  const name = fc.constantFrom('a', 'b', 'a/b', 'a/c', 'a/b/c', 'ignored/a')
  const action = fc.constantFrom('rm -rf @', 'echo $RANDOM > @', 'ln -sfT b @', 'test -f @ && chmod +x @')
  const command = fc
    .tuple(action, name)
    .map(([text, path]) => `mkdir -p $(dirname ${path}); ${text.replaceAll('@', path)}`)
  const commands = fc.array(command, { minLength: 1, maxLength: 5 }).map((all) => `{ ${all.join('; ')}; } 2>&-; true`)
  const files = (world) => Object.entries(stateOf(world.dir)).filter(([, state]) => state !== 'folder')
  const property = fc.asyncProperty(
    commands,
    fc.array(commands, { minLength: 1, maxLength: 3 }),
    async (start, turns) => {
      const world = new World()
      try {
        world.sh(`echo ignored > .gitignore; ${start}`)
        const before = files(world)
        const { checkpoints, turn, rewind } = open(world)
        for (const [index, each] of turns.entries()) await turn(`turn ${index}`, () => world.sh(each))
        const [first] = await checkpoints.list()
        if (first) expect((await rewind(first.id)).conflicts).toEqual([])
        expect(files(world)).toEqual(before)
      } finally {
        await world.dispose()
      }
    },
  )
  await fc.assert(property, { seed: 20240612, numRuns: Number(process.env.REINS_TEST_RUNS ?? 25) })
})

test("the diff shows the agent's changes and not the user's", async ({ world }) => {
  world.files({ a: 'one\n' })
  const { checkpoints, turn } = open(world)
  await turn('first', () => world.files({ a: 'two\n' }))
  world.files({ users: 'mine\n' })
  await turn('second', () => world.files({ b: 'new\n' }), world.path('b'))
  expect(await checkpoints.diff()).toMention('--- a/a', '-one\n+two', '+++ b/b')
  expect(await checkpoints.diff()).not.toMention('mine')
  expect(await checkpoints.diff('second')).not.toMention('two')
})

test('what the user does after warming up, or after the preview, is kept', async ({ world }) => {
  world.files({ a: 'old', b: 'old' })
  const { checkpoints, turn } = open(world)
  checkpoints.warm()
  await untilSaved(world, 'a', 'old')
  world.files({ a: 'user' })
  await turn('first', () => world.files({ b: 'agent' }))
  const plan = await checkpoints.planRestore('first')
  world.files({ b: 'user' })
  expect(await checkpoints.restore(plan)).toMatchObject({ changes: [], conflicts: [{ path: 'b' }] })
  expect(world.sh('cat a b')).toBe('useruser')
})

test('old turns and their content are dropped, and the rest can still be undone', async ({ world }) => {
  const { checkpoints, turn, rewind } = open(world)
  const change = (index) =>
    turn(`${index}`, () => world.files({ a: `${index}` }), index === 60 ? undefined : world.path('a'))
  for (let index = 1; index <= 125; index++) await change(index)
  const store = world.sh('echo -n ~/.reins/checkpoints/v1/*')
  world.sh(`find ${store}/objects -type f -exec touch -d '2 hours ago' {} +`)
  await change(126)
  expect((await checkpoints.list()).map(({ id }) => id)).toEqual(
    Array.from({ length: 100 }, (_, index) => `${index + 27}`),
  )
  expect(world.sh(`git --git-dir ${store} cat-file --batch-all-objects --batch`).split('\n')).not.toContain('25')
  await rewind('27')
  expect([world.read('a'), fs.statSync(store).mode & 0o777]).toEqual(['26', 0o700])
})

test('a file that changes just after a slow snapshot has read it is read again', async ({ world }) => {
  // Git knows a file by its size and by its time in whole seconds. This one ends its work in a later second.
  const pause = 'case "$*" in *--add*) { cat; until [ -e ~/changed ]; do touch ~/read; sleep 0.05; done; } | @ "$@" ;;'
  const real = world.sh('command -v git').trim()
  world.home({ 'git.sh': `#!/bin/sh\n${pause} *) exec @ "$@" ;; esac\n`.replaceAll(' @ ', ` ${real} `) })
  world.sh(`mkdir ~/bin; sed "s|~|$HOME|g" ~/git.sh > ~/bin/git; chmod +x ~/bin/git`)
  const { turn, rewind } = open(world, { PATH: `${world.homePath('bin')}:${process.env.PATH}` })
  await sleep(1020 - (Date.now() % 1000))
  world.files({ a: 'one' })
  const first = turn('first', () => {})
  await expect.poll(() => world.exists(world.homePath('read')), { timeout: 30_000, interval: 10 }).toBe(true)
  await sleep(100)
  world.files({ a: 'two' })
  await sleep(1100 - (Date.now() % 1000))
  world.home({ changed: '' })
  await first
  await turn('second', () => fs.rmSync(world.path('a')))
  await rewind('second')
  expect(world.read('a')).toBe('two')
})
