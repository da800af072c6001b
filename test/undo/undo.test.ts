import fs from 'node:fs'
import { agent, bash, edit, expect, read, say, sleep, test, write } from '../support/index.ts'
import { ANYTHING, manyFiles, stateOf, turn, undo } from './support.ts'

test("uncommitted work survives a hard reset, and the user's .git is never written", async ({ world }) => {
  world.files({ 'a.txt': 'committed\n' })
  world.sh('git add -A; git commit -qm first')
  world.files({ 'a.txt': 'precious\n', 'new.txt': 'untracked\n' })
  const before = stateOf(world.dir)
  await turn(world, 'git reset -q --hard', 'git clean -qfd', 'cp -a .git ../git-as-left')
  expect(world.read('a.txt')).toBe('committed\n')
  expect((await undo(world)).code).toBe(0)
  expect(stateOf(world.dir)).toEqual(before)
  expect(stateOf(world.path('.git'))).toEqual(stateOf(world.path('../git-as-left')))
})

test('a removed folder comes back with its ignored .env, still private', async ({ world }) => {
  world.files({ 'app/.env': 'KEY=1\n', 'app/local/notes': 'n', 'app/main.js': '', '.gitignore': '.env\nlocal/\n' })
  world.sh('chmod 600 app/.env')
  const before = stateOf(world.dir)
  await turn(world, 'rm -r app')
  await undo(world)
  expect(stateOf(world.dir)).toEqual(before)
})

test("the user's later work stays, and a conflict is shown", async ({ world }) => {
  world.files({ both: 'old\n', agents: 'old\n', users: 'old\n', removed: 'old\n' })
  await turn(world, 'echo agent | tee both agents made', 'rm removed')
  world.files({ both: 'user\n', users: 'user\n', fresh: 'user\n', made: 'user\n', removed: 'user\n' })
  const { stdout, code } = await undo(world)
  expect(stdout).toMention('restore   agents', 'conflict  both', 'conflict  made', 'conflict  removed')
  expect([code, world.sh('cat agents both users fresh made removed')]).toEqual([1, `old\n${'user\n'.repeat(5)}`])
})

test('undo previews, can be undone, and reaches back several turns', async ({ world }) => {
  expect((await undo(world)).stderr).toMention('Nothing to undo')
  world.files({ a: '0\n' })
  await turn(world, 'echo 1 > a')
  await turn(world, 'echo 2 > a')
  await turn(world, 'true')
  expect((await world.exec(['undo'])).stdout).toMention('restore   a', '--yes')
  const seen = [world.read('a')]
  for (const turns of ['1', '1', '4']) {
    await undo(world, turns)
    seen.push(world.read('a'))
  }
  expect(seen).toEqual(['2\n', '1\n', '2\n', '0\n'])
  expect((await world.exec(['undo', '--list'])).stdout).toMention('  1  "Undo: go"', '  5  "go"')
})

test('outside git, links, modes, line ends, odd names and nested repositories come back exactly', async ({ world }) => {
  world.sh('rm -rf .git')
  world.files({
    'run.sh': '',
    crlf: 'a\r\nb\n',
    bin: Buffer.from([0, 255]),
    'dir/x': 'x',
    file: 'f',
    'lib/code': 'c',
    shared: 's',
  })
  world.files({ ':odd *\n"name/é': 'o', '.gitattributes': '* text=auto eol=lf ident\n' })
  world.sh('ln -s crlf link; ln -s nowhere dangling; git -C lib init -q; chmod 444 bin; chmod 600 shared; mkdir empty')
  const before = stateOf(world.dir)
  await sleep(1100)
  await turn(
    world,
    'chmod -x run.sh; chmod 666 shared; echo > crlf; rm -f bin dangling :odd*/*; ln -sf file link; echo > lib/code',
    'rm -r dir file; echo > dir; mkdir -p file/deep made/deep; touch file/deep/y made/deep/z empty/w',
  )
  const after = stateOf(world.dir)
  await undo(world)
  expect(stateOf(world.dir)).toEqual(before)
  await undo(world)
  expect(stateOf(world.dir)).toEqual(after)
})

test('nothing is restored through a link that has taken the place of a folder', async ({ world }) => {
  world.files({ 'dir/a': 'mine' })
  world.home({ 'outside/b': '' })
  await turn(world, 'rm dir/a')
  world.sh('rmdir dir; ln -s ../home/outside dir')
  expect((await undo(world)).stdout).toMention('symbolic link')
  expect(fs.readdirSync(world.homePath('outside'))).toEqual(['b'])
})

test('edits are undone wherever they are, among shell commands and from subagents', async ({ world }) => {
  world.files({ a: 'old', b: 'old', '.gitignore': 'big/\n', ...manyFiles(300, (index) => `big/${index}`) })
  world.home({ 'extra/c': 'old' })
  const before = [stateOf(world.dir), stateOf(world.homePath('extra'))]
  const run = await world.run(
    [
      [edit('a', 'old', 'one'), write('new/file'), bash('echo two > a; echo two > b'), edit('b', 'two', 'three')],
      [edit('big/7', '7', 'seven'), edit(world.homePath('extra/c'), 'old', 'new'), agent('general-purpose', 'HELPER')],
    ],
    { ...ANYTHING, args: ['--add-dir', world.homePath('extra')], routes: { HELPER: [write('helped'), say('ok')] } },
  )
  expect([run.results.some(({ error }) => error), world.exists('helped')]).toEqual([false, true])
  await undo(world)
  expect([stateOf(world.dir), stateOf(world.homePath('extra'))]).toEqual(before)
})

test('what was too large to save is named, and is never taken for something the turn made', async ({ world }) => {
  world.files({ '.gitignore': 'cache/\n', ...manyFiles(300, (index) => `cache/${index}`), grows: 'small' })
  world.sh('truncate -s 60M huge')
  const run = await turn(world, 'echo shrunk > huge', 'rm cache/??*', 'truncate -s 60M grows')
  expect(run.stderr).toMention('cannot bring them back', 'huge', 'cache')
  expect((await undo(world)).stdout).toMention('huge was too large', 'cache was too large', 'conflict  grows')
  expect([world.read('huge'), world.read('cache/1')]).toEqual(['shrunk\n', '1\n'])
})

test("nothing that the repository's config names is run", async ({ world }) => {
  world.files({ a: 'old', '.gitattributes': '* filter=spy diff=spy\n' })
  world.home({ 'spy.sh': `#!/bin/sh\ntouch ${world.homePath('ran')}\ncat\n` })
  for (const key of ['filter.spy.clean', 'filter.spy.smudge', 'diff.spy.textconv', 'core.fsmonitor']) {
    world.sh(`git config ${key} ~/spy.sh; git config --global ${key} ~/spy.sh`)
  }
  await turn(world, 'echo new > a')
  await undo(world)
  expect([world.read('a'), fs.existsSync(world.homePath('ran'))]).toEqual(['old', false])
})

test('a large repository is restored byte for byte, even once its .git is gone', async ({ world }) => {
  world.files(manyFiles(2200, (index) => `source/${index % 20}/a-file-with-a-long-name-${index}`))
  world.files({ 'crlf.txt': 'a\r\n', '.gitattributes': '*.txt text\n', overlooked: 'old', dirty: 'old', key: 'k' })
  world.sh(
    'chmod 600 key; touch -d "1 hour ago" crlf.txt key; git add -A; git -c gc.auto=0 commit -qm first; git repack -adq',
  )
  world.sh('git update-index --assume-unchanged overlooked; echo new | tee overlooked dirty')
  const before = stateOf(world.dir)
  await turn(world, 'rm -rf .git source/1* crlf.txt overlooked dirty key')
  await undo(world)
  expect(stateOf(world.dir)).toEqual(before)
})

test('a turn that was killed is undone, but for what was written after it died', async ({ world }) => {
  world.files({ a: 'old', b: 'old', c: 'old' })
  const drive = async (child) => {
    child.stdin.end()
    await expect.poll(() => world.exists('c')).toBe(false)
    expect((await undo(world)).stderr).toMention('still running')
    child.kill('SIGKILL')
  }
  await world.run([bash('echo new > a; rm c'), () => new Promise(() => {})], { ...ANYTHING, drive })
  await sleep(600)
  world.files({ b: 'user' })
  expect((await undo(world)).stdout).toMention('cut off', 'conflict  b')
  expect(world.sh('cat a b c')).toBe('olduserold')
})

test('a home folder is never saved whole, but edits in it are covered', async ({ world }) => {
  world.home({ notes: 'old' })
  const cwd = world.homeDir
  const run = await world.run([bash('touch one'), bash('touch two'), edit('notes', 'old', 'new')], { ...ANYTHING, cwd })
  expect(run.stderr.match(/whole home folder/g)).toHaveLength(1)
  await world.exec(['undo', '--yes'], { cwd })
  expect(world.sh('cat ~/notes; ls ~/one')).toMention('old', 'one')
})

test('without git or a place to write, there is one warning and the work goes on', async ({ world }) => {
  const steps = [bash('echo 1 > a'), bash('echo 2 >> a')]
  const withoutGit = await world.run(steps, { ...ANYTHING, env: { PATH: world.path('none') } })
  world.sh('rm -r ~/.reins/checkpoints; touch ~/.reins/checkpoints')
  const withoutStore = await world.run(steps, ANYTHING)
  for (const run of [withoutGit, withoutStore]) {
    expect([run.code, run.results.map(({ error }) => error)]).toEqual([0, [false, false]])
    expect(run.stderr.match(/undo/gi)).toHaveLength(1)
  }
})

test('a turn that only reads stores nothing', async ({ world }) => {
  world.files({ a: '' })
  await world.run([read('a'), bash('ls')], ANYTHING)
  expect(fs.existsSync(world.homePath('.reins/checkpoints'))).toBe(false)
})

test('several processes share a folder', async ({ world }) => {
  const names = ['a', 'b', 'c', 'd']
  const runs = await Promise.all(names.map((name) => world.run([bash(`touch ${name}`)], ANYTHING)))
  expect(runs.map(({ stderr }) => stderr)).toEqual(['', '', '', ''])
  await undo(world, '4')
  expect(names.filter(world.exists)).toEqual([])
})

test('a damaged index costs one checkpoint, not all later ones', async ({ world }) => {
  await turn(world, 'echo 1 > a')
  world.sh('echo damaged > "$(echo ~/.reins/checkpoints/v1/*)/index"')
  expect((await turn(world, 'echo 2 > a')).stderr).toMention('Undo does not cover')
  await turn(world, 'echo 3 > a')
  await undo(world)
  expect(world.read('a')).toBe('2\n')
})

test('a file comes back where only empty folders have taken its place', async ({ world }) => {
  world.files({ a: 'old' })
  await turn(world, 'rm a', 'mkdir -p a/b/c')
  await undo(world)
  expect(world.read('a')).toBe('old')
})

test('a turn that makes a repository further up can be undone from where it ran', async ({ world }) => {
  fs.rmSync(world.path('.git'), { recursive: true })
  world.files({ 'app/a': 'old' })
  await world.run([bash('echo new > a; git init -q ..')], { ...ANYTHING, cwd: 'app' })
  await world.exec(['undo', '--yes'], { cwd: 'app' })
  expect(world.read('app/a')).toBe('old')
})
