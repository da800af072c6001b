import {
  agent,
  bash,
  call,
  expect,
  hook,
  hooks,
  markdown,
  read,
  say,
  test,
  type World,
  write,
} from '../support/index.ts'

const worktrees = (world: World) => world.sh('git worktree list').trim().split('\n').length - 1

function runIsolated(world: World, command: string) {
  const script = [agent('general-purpose', 'SUB_TASK', { isolation: 'worktree' })]
  return world.run(script, { allow: 'Bash', routes: { SUB_TASK: [bash(command)] } })
}

function commit(world: World) {
  world.files({ 'a.txt': 'one', '.gitignore': '.env\n' })
  world.sh('git add -A && git commit -qm start')
}

test('an untouched worktree is removed with its branch', async ({ world }) => {
  commit(world)
  const run = await runIsolated(world, 'cat a.txt; git status')
  expect(run.seen.SUB_TASK[1].text).toMention('one', 'working tree clean')
  expect([worktrees(world), world.sh('git branch'), world.sh('git status --short')]).toEqual([0, '* main\n', ''])
})

test.for([
  ['an edit', 'echo two > a.txt'],
  ['an ignored file', 'echo key > .env'],
  ['a commit', 'git commit -q --allow-empty -m work'],
  ['a commit on no branch', 'git checkout -q --detach && git commit -q --allow-empty -m work'],
  ['an edit that git was told to overlook', 'git update-index --assume-unchanged a.txt && echo two > a.txt'],
])('a worktree that holds %s is kept and named', async ([, command], { world }) => {
  commit(world)
  const run = await runIsolated(world, command)
  expect([worktrees(world), world.read('a.txt'), world.sh('git status --short')]).toEqual([1, 'one', ''])
  expect(run.last).toMention('.claude/worktrees/')
})

test("nothing that the repository's config names is run", async ({ world }) => {
  world.files({ '.gitattributes': 'a.txt filter=a=b\n.gitignore filter=late\n' })
  commit(world)
  const mark = `touch ${world.path('ran')}; cat`
  world.files({
    '.git/late': `[filter "late"]\nsmudge = "${mark}"\nclean = "${mark}"\n`,
    '.git/hooks/post-checkout': `#!/bin/sh\n${mark}\n`,
  })
  world.sh(`chmod +x .git/hooks/post-checkout; git config 'includeIf.onbranch:worktree-*.path' late`)
  world.sh(
    `for key in filter.a=b.smudge filter.a=b.clean core.fsmonitor; do git config $key '${mark}'; done; git config filter.a=b.required true`,
  )
  const run = await runIsolated(world, 'cat a.txt')
  expect(run.seen.SUB_TASK[1].text).toMention('one')
  expect([world.exists('ran'), worktrees(world)]).toEqual([false, 0])
})

test('--worktree moves the whole task, and the same name returns to it', async ({ world }) => {
  commit(world)
  await world.run([write('made')], { allow: 'Write', args: ['--worktree', 'try'] })
  const run = await world.run([bash('ls')], { args: ['--worktree', 'try'] })
  expect(run.results[0].text).toMention('made')
  expect([world.exists('made'), world.exists('.claude/worktrees/try/made')]).toEqual([false, true])
})

test('a bad name, or a repository with no commit, gets a clear error', async ({ world }) => {
  const [badName, noCommit] = [
    await world.run([], { args: ['--worktree', '../out'] }),
    await world.run([], { args: ['--worktree', 'x'] }),
  ]
  expect([badName.code, noCommit.code]).toEqual([1, 1])
  expect(badName.stderr + badName.stdout).toMention('cannot name a worktree')
  expect(noCommit.stderr + noCommit.stdout).toMention('with a commit')
})

test('a WorktreeCreate hook can supply the folder', async ({ world }) => {
  world.settings(hook('WorktreeCreate', '', 'mkdir ../copy && echo preparing && cd ../copy && pwd'))
  await runIsolated(world, 'touch made')
  expect(world.exists('../copy/made')).toBe(true)
})

test('.worktreeinclude brings ignored files along, and they do not count as work', async ({ world }) => {
  world.files({ '.gitignore': '*.local\n', '.worktreeinclude': 'app/\r\nlinked.local\r\n' })
  world.sh('git add -A && git commit -qm start && ln -s ~/.gitconfig linked.local')
  world.files({ 'app/db.local': 'PORT=5', 'app/draft.txt': '', 'other.local': '' })
  const run = await runIsolated(world, 'ls . app; cat app/db.local')
  expect(run.seen.SUB_TASK[1].text).toMention('PORT=5')
  expect(run.seen.SUB_TASK[1].text).not.toMention('draft.txt', 'other.local', 'linked.local')
  expect(worktrees(world)).toBe(0)
})

test('.worktreeinclude makes no unguarded copy of a guarded file', async ({ world }) => {
  world.files({ '.gitignore': '.env\nkeys\n', '.worktreeinclude': '.env\nkeys\n' })
  world.settings({ permissions: { deny: ['Read(.env)', 'Read(/keys/**)'] } })
  world.sh('git add -A && git commit -qm start')
  world.files({ '.env': 'SECRET', 'keys/a': 'SECRET' })
  const run = await world.run([bash('touch made'), bash('cat .env')], { allow: 'Bash', args: ['--worktree', 'w'] })
  expect(['.env', 'keys/a'].map((file) => world.exists(`.claude/worktrees/w/${file}`))).toEqual([true, false])
  expect(run.stderr).toMention('keys/a is not copied')
  expect(run.last).not.toMention('SECRET')
})

test('an isolated subagent cannot edit the main checkout by its path', async ({ world }) => {
  commit(world)
  const routes = { SUB_TASK: [write(world.path('stray.txt')), write('own.txt')] }
  const run = await world.run([agent('general-purpose', 'SUB_TASK', { isolation: 'worktree' })], {
    allow: 'Write',
    routes,
  })
  expect(run.seen.SUB_TASK[1].text).toMention('main checkout')
  expect([world.exists('stray.txt'), world.sh('ls .claude/worktrees/*')]).toEqual([false, 'a.txt\nown.txt\n'])
})

test('a subagent that cannot start leaves no worktree', async ({ world }) => {
  world.files({ '.claude/agents/idle.md': markdown({ name: 'idle', description: 'd', tools: 'Monitor' }, 'x') })
  commit(world)
  const run = await world.run([agent('idle', 'SUB_TASK', { isolation: 'worktree' })])
  expect([run.results[0].error, worktrees(world)]).toEqual([true, 0])
})

test('a resumed subagent returns to its worktree, and its earlier work is kept', async ({ world }) => {
  world.settings(
    hooks(hook('WorktreeCreate', '', 'mkdir -p ../own; echo ../own'), hook('WorktreeRemove', '', 'rm -r ../own')),
  )
  const resume = ({ text }) => call('SendMessage', { to: /Subagent id: (\w+)/.exec(text)?.[1], message: 'look' })
  const routes = { SUB_TASK: [bash('touch made'), say('ok'), bash('ls'), say('ok')] }
  const run = await world.run([agent('Bash', 'SUB_TASK', { isolation: 'worktree' }), resume], { allow: 'Bash', routes })
  expect(run.seen.SUB_TASK).toHaveLength(4)
  expect(world.exists('../own/made')).toBe(true)
})

test("an isolated subagent gets each instruction once, also the launch folder's", async ({ world }) => {
  const rule = markdown({ paths: '"*.txt"' }, 'PATH_RULE')
  world.files({ 'CLAUDE.md': 'ROOT_RULE', 'web/CLAUDE.md': 'WEB_RULE', '.claude/rules/text.md': rule })
  commit(world)
  const script = [agent('general-purpose', 'SUB_TASK', { isolation: 'worktree' })]
  const { seen } = await world.run(script, { cwd: 'web', routes: { SUB_TASK: [read('a.txt')] } })
  expect(seen.SUB_TASK[1].text.match(/[A-Z]+_RULE\b/g)).toEqual(['ROOT_RULE', 'WEB_RULE', 'PATH_RULE'])
})
