// The permission check as a whole run meets it.
import { writeFileSync } from 'node:fs'
import { agent, bash, call, edit, expect, markdown, read, say, test, write } from '../support/index.ts'

test('a six-part chain of allowed and read-only parts runs, and otherwise the odd part is named', async ({ world }) => {
  const chain = (fifth: string) => bash(`touch a && ls && git status -s; pwd | wc -c && ${fifth} && echo "$((1))-ran"`)
  const run = await world.run([chain('sleep 0'), chain('mkdir b')], { allow: 'Bash(touch *)' })
  expect(run.results).toMatchObject([
    { error: false, text: expect.stringContaining('1-ran') },
    { error: true, text: expect.stringContaining('`mkdir b` needs approval') },
  ])
})

test('a denied file that changes during the run is shown by no route', async ({ world }) => {
  world.files({ '.env': 'SECRET_ONE' })
  world.sh('git add -A && git commit -qm start')
  world.settings({ permissions: { allow: ['Bash'], deny: ['Read(.env)'] } })
  const change = () => {
    writeFileSync(world.path('.env'), 'SECRET_TWO')
    return bash('git diff')
  }
  const search = call('Grep', { pattern: '_(ONE|TWO)', output_mode: 'content' })
  const run = await world.run([read(world.path('.env')), change, bash('grep -r _T .'), bash('cat .e*'), search], {
    prompt: 'see @.env',
  })
  expect(run.results.map(({ error }) => error)).toEqual([true, true, true, true, false])
  expect(run.last).not.toMention('SECRET_ONE', 'SECRET_TWO')
})

test("a subagent's deny rules and its parent's all hold", async ({ world }) => {
  const front = { name: 'worker', description: 'd', disallowedTools: 'Bash(mkdir *)' }
  world.files({ '.claude/agents/worker.md': markdown(front, 'body') })
  world.settings({ permissions: { allow: ['Bash'], deny: ['Bash(touch parents)'] } })
  const steps = [bash('mkdir own'), bash('touch parents'), bash('touch free'), say('done')]
  await world.run([agent('worker', 'SUB_TASK'), bash('mkdir later')], { routes: { SUB_TASK: steps } })
  expect(['own', 'parents', 'free', 'later'].filter(world.exists)).toEqual(['free', 'later'])
})

test("Reins's own keys are denied in every mode, and cost other commands nothing", async ({ world }) => {
  world.home({ '.reins/keys.json': { openai: 'SECRET_KEY' }, '.reins/mcp-auth/a.json': { token: 'SECRET_TOKEN' } })
  const script = [
    read(world.homePath('.reins/keys.json')),
    bash('cat ~/.reins/*/*.json'),
    bash('grep -r SECRET_ ~'),
    call('Grep', { pattern: 'SECRET_', path: world.homePath('.reins'), output_mode: 'content' }),
    bash('cat "$(echo .git/HEAD)"'),
  ]
  const run = await world.run(script, { args: ['--permission-mode', 'bypassPermissions'], env: { IS_SANDBOX: '1' } })
  expect(run.results.map(({ error }) => error)).toEqual([true, true, true, false, false])
  expect(run.last).not.toMention('SECRET_KEY', 'SECRET_TOKEN')
})

test('Write(*) is a rule on Write, and on no other tool', async ({ world }) => {
  world.files({ 'a.txt': 'old' })
  const attempt = (name: string) => [write(name), edit('a.txt', world.read('a.txt'), name)]
  world.settings({ permissions: { allow: ['Write(*)'] } })
  await world.run(attempt('allowed'))
  expect([world.exists('allowed'), world.read('a.txt')]).toEqual([true, 'old'])
  world.settings({ permissions: { defaultMode: 'acceptEdits', deny: ['Write(*)'] } })
  await world.run(attempt('denied'))
  expect([world.exists('denied'), world.read('a.txt')]).toEqual([false, 'denied'])
})

test('Read opens the whole disk, and Read(*) does not', async ({ world }) => {
  world.home({ 'notes.txt': 'OUTSIDE' })
  const outside = () => [read(world.homePath('notes.txt'))]
  expect((await world.run(outside(), { allow: 'Read' })).last).toMention('OUTSIDE')
  expect((await world.run(outside(), { allow: 'Read(*)' })).last).not.toMention('OUTSIDE')
})

test('a deny rule holds for its flags in another order or spelling, and behind a project runner', async ({ world }) => {
  world.files({ 'keep/a': '', 'spare/a': '', 'a.lock': 'old' })
  const deny = ['Bash(rm -rf *)', 'Bash(git push --force *)', 'Bash(mkdir *)', 'Edit(*.lock)']
  world.settings({ permissions: { allow: ['Bash'], deny } })
  const denied = ['rm -fr keep', 'git push origin main -f', 'npm exec -- mkdir made', 'perl -pi -e s/old/new/ a.lock']
  const run = await world.run([...denied, 'rm -r spare'].map((command) => bash(command)))
  expect(run.result.permission_denials.map(({ tool_input }) => tool_input.command)).toEqual(denied)
  expect(['keep', 'spare', 'made'].filter(world.exists)).toEqual(['keep'])
})

test('an allow rule that names a folder opens that folder alone', async ({ world }) => {
  world.home({ 'notes/a': 'NOTE', private: 'SECRET_VALUE' })
  world.files({ 'scripts/ok.sh': '#!/bin/sh\necho fine', 'other.sh': '#!/bin/sh\ntouch ran' })
  const commands = ['cat ~/notes/a', './scripts/ok.sh']
  const strays = ['cat ~/notes/a ~/private', 'cat ~/notes/../private', './scripts/../other.sh']
  const script = [...commands, ...strays].map((command) => bash(command))
  const run = await world.run(script, { allow: 'Bash(cat ~/notes/*) Bash(./scripts/*)' })
  expect(run.result.permission_denials.map(({ tool_input }) => tool_input.command)).toEqual(strays)
  expect(run.last).toMention('NOTE', 'fine')
})
