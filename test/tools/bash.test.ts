import fs from 'node:fs'
import { bash, call, expect, say, test } from '../support/index.ts'
import { isAlive, isInstalled } from '../support/machine.ts'

const BASH = { allow: 'Bash' }
const texts = (run) => run.results.map(({ text }) => text)
/** Starts a grandchild, and leaves its process id in a file. */
const SLEEPER = '(sleep 300) & echo $! > pid'

test('both streams come in the order they were written, by name too', async ({ world }) => {
  const run = await world.run([bash('echo 1; echo 2 >&2; echo 3 >/dev/stderr; echo 4 | tee /dev/stdout; exit 3')], BASH)
  expect(run.results[0]).toMatchObject({ error: true, text: 'Exit code 3\n1\n2\n3\n4\n4' })
})

test('the shell reads no input, and keeps no variable', async ({ world }) => {
  world.home({ '.bashrc': 'echo RC', '.bash_profile': 'echo PROFILE' })
  const run = await world.run([bash('cat; export A=1; echo $CLAUDECODE'), bash('echo "[$A]" # it\'s a comment')], BASH)
  expect(texts(run)).toEqual(['1', '[]'])
})

test('exit code 1 is an answer only from a last command that searches or compares', async ({ world }) => {
  const commands = ['echo a | grep "b|c"', 'test -e nothing', 'false && grep a b', 'grep a missing', 'kill -9 $$', 'if']
  const run = await world.run(
    commands.map((command) => bash(command)),
    { args: ['--dangerously-skip-permissions'], env: { IS_SANDBOX: '1' } },
  )
  expect(run.results.map(({ error }) => error)).toEqual([false, false, true, true, true, true])
  expect(run.results[4].text).toMention('Exit code 137')
})

test('exit code 1 is an answer after a cd too, unless that failed', async ({ world }) => {
  world.files({ 'sub/a': 'a', 'sub/b': 'b' })
  const commands = ['cd missing && diff a b', 'LC_ALL=C grep x sub/a', 'cd sub && diff a b']
  const run = await world.run(
    commands.map((command) => bash(command)),
    BASH,
  )
  expect(run.results.map(({ error }) => error)).toEqual([true, false, false])
})

// REINS_TEST_OLD_BASH names a real bash 3.2. Without it, a current one claims to be that version.
test('under the bash of macOS, a here-document in a substitution stays text', async ({ world }) => {
  const claim = '#!/bin/sh\n[ "$1" = --version ] && echo "GNU bash, version 3.2.57" || exec bash "$@"\n'
  fs.writeFileSync(world.path('../bash'), claim, { mode: 0o755 })
  const env = { CLAUDE_CODE_SHELL: process.env.REINS_TEST_OLD_BASH ?? world.path('../bash') }
  const messages = ["It's fixed", 'read "{a,b}" whole', '1) no `touch ran` now', 'a)"; touch ran; echo "$(echo']
  const commands = [
    ...messages.map((message) => `echo "$(cat <<'EOF'\n${message}\nEOF\n)"`),
    'echo "$\\\n(cat <<\\A\nsp)lit\nA\n)"',
    'cat <(echo "$(case a in a) echo nested;; esac)")',
    "cat <<A\n$(cat <<'B'\nin)side\nB\n)\nA",
  ]
  const run = await world.run(
    commands.map((command) => bash(command)),
    { ...BASH, env },
  )
  expect([texts(run), world.exists('ran')]).toEqual([[...messages, 'sp)lit', 'nested', 'in)side'], false])
})

test.runIf(isInstalled('zsh'))("under zsh, deny rules hold for the shell's own syntax", async ({ world }) => {
  world.files({ 'a/b/c.key': 'SECRET_VALUE', 'a/.env': 'SECRET_VALUE' })
  world.home({ '.zshrc': 'greet() { echo "hello $ZSH_NAME" }' })
  world.settings({ permissions: { allow: ['Bash'], deny: ['Bash(touch *)', 'Read(*.key)', 'Read(.env)'] } })
  const commands = [
    '=touch ran',
    'repeat 1 touch ran',
    'nocorrect touch ran',
    'cat **/*.key',
    'setopt globdots; cat a/*',
  ]
  const script = [...commands, 'cd a && greet', 'pwd'].map((command) => bash(command))
  const run = await world.run(script, { env: { CLAUDE_CODE_SHELL: 'zsh' } })
  expect([texts(run).slice(-2), world.exists('ran')]).toEqual([['hello zsh', world.path('a')], false])
  expect(run.last).not.toMention('SECRET_VALUE')
})

test('cd carries over inside the project, and is reset outside it', async ({ world }) => {
  world.files({ "it's here/a": '' })
  const run = await world.run([bash('cd "it\'s here" && false'), bash('pwd'), bash('cd /'), bash('pwd')], BASH)
  expect(texts(run)).toEqual(['Exit code 1', world.path("it's here"), `Shell cwd was reset to ${world.dir}`, world.dir])
})

test('cd leads where the permission check expects, when Reins starts through a link or with CDPATH', async ({
  world,
}) => {
  world.home({ 'project/a.txt': 'OUTSIDE', 'sub/a.txt': 'OUTSIDE' })
  world.files({ 'a.txt': 'INSIDE', 'sub/a.txt': 'INSIDE' })
  fs.symlinkSync(world.dir, world.homePath('link'))
  const env = { PWD: world.homePath('link'), CDPATH: world.homePath('.') }
  const run = await world.run([bash('cd ../project && cat a.txt'), bash('cd sub && cat a.txt')], { env })
  expect(texts(run)).toEqual(['INSIDE', 'INSIDE'])
})

test('a command meant for a folder that is gone does not run elsewhere', async ({ world }) => {
  world.files({ 'sub/a': '' })
  const removeThenTouch = () => {
    fs.rmSync(world.path('sub'), { recursive: true })
    return bash('touch made')
  }
  const run = await world.run([bash('cd sub'), removeThenTouch, bash('pwd')], BASH)
  expect([run.results[1].error, world.exists('made'), run.results[2].text]).toEqual([true, false, world.dir])
})

test('a command longer than one argument may be runs', async ({ world }) => {
  const run = await world.run([bash(`wc -c <<'END'\n${"'".repeat(140_000)}\nEND`)], BASH)
  expect(run.results[0].text).toBe('140001')
})

test('what a hook writes to CLAUDE_ENV_FILE is set for each command', async ({ world }) => {
  const command = 'echo "export STAGE=test" >> "$CLAUDE_ENV_FILE"'
  world.settings({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } })
  expect(texts(await world.run([bash('echo $STAGE')], BASH))).toEqual(['test'])
})

test('long output keeps its two ends, and is saved', async ({ world }) => {
  const run = await world.run([bash('seq 1 20000'), bash('echo first; head -c 1000000000 /dev/zero; echo last')], BASH)
  const saved = run.results.map(({ text }) => /saved in (\S+)/.exec(text)[1])
  expect(run.results[0].text).toMatch(/^1\n2\n.*truncated.*\n20000$/s)
  expect(fs.readFileSync(saved[0], 'utf8')).toBe(world.sh('seq 1 20000'))
  expect(run.results[1].text).toMatch(/^first.{9000,11000}last$/s)
  expect(fs.statSync(saved[1]).size).toBe(64 * 1024 * 1024)
})

test('on a time-out the tree is killed, where it cannot go to the background', async ({ world }) => {
  const env = { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }
  const afterwards = async () => {
    await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
    return say('done')
  }
  const run = await world.run([bash(`trap '' TERM; ${SLEEPER}; echo begun; wait`, { timeout: 1000 }), afterwards], {
    ...BASH,
    env,
  })
  expect(run.results[0]).toMatchObject({ error: true, text: expect.stringMatching(/begun\n.*timed out/) })
})

test.for([{ run_in_background: true }, { timeout: 100 }])(
  'with %o a command goes on until TaskStop',
  async (input, { world }) => {
    const stopIt = async (request) => {
      const [, id, file] = /ID: (\w+).*saved in ([^\s"\\]+)/s.exec(request.text) ?? []
      await expect.poll(() => fs.readFileSync(file, 'utf8')).toBe('begun\n')
      expect(isAlive(world.read('pid'))).toBe(true)
      return call('TaskStop', { task_id: id })
    }
    const afterwards = async () => {
      await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
      return call('TaskStop', { task_id: 'unknown' })
    }
    const run = await world.run([bash(`${SLEEPER}; echo begun; wait`, input), stopIt, afterwards], BASH)
    expect(run.results.map(({ error }) => error)).toEqual([false, false, true])
  },
)

test('what a command leaves running hangs nothing, prints into no later call, and ends with Reins', async ({
  world,
}) => {
  const chatter = '(while :; do echo noise; sleep 0.01; done) & echo $! > pid'
  const run = await world.run([bash(chatter), bash('sleep 0.1; kill -0 "$(cat pid)" && echo alive')], BASH)
  expect(run.results[1].text).toBe('alive')
  await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
})

test('an interruption ends the tree', async ({ world }) => {
  const drive = async (child) => {
    child.stdin.end()
    await expect.poll(() => world.exists('pid') && world.read('pid')).toMatch(/\d\n/)
    child.kill('SIGINT')
  }
  await world.run([bash(`${SLEEPER}; wait`)], { ...BASH, drive })
  await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
})

test('a key that the start-up file exports stays out of commands', async ({ world }) => {
  world.home({ '.bashrc': 'export ANTHROPIC_API_KEY=secret\nalias show=printenv' })
  const run = await world.run([bash('show')], BASH)
  expect(run.results[0].text).toMention('CLAUDECODE')
  expect(run.results[0].text).not.toMention('secret')
})
