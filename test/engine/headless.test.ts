import {
  agent,
  bash,
  call,
  calls,
  expect,
  hook,
  hooks,
  mcpServer,
  printJson,
  read,
  say,
  sleep,
  stall,
  test,
  together,
} from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { until } from './transcripts.ts'

test.for([
  [['--nonesuch'], "unknown option '--nonesuch'"],
  [['--max-turn', '2'], 'Did you mean --max-turns'],
  [['--max-turns', '0'], 'whole number'],
  [['--max-budget-usd', 'ten'], 'number above 0'],
  [['--output-format', 'xml'], 'text, json, stream-json'],
  [['--permission-mode', 'yolo'], 'acceptEdits'],
  [['--setting-sources', 'usr'], '"usr"'],
  [['--restricted'], 'does not support --restricted'],
  [['--autocompact', '5k'], '100k to 1m'],
  [['--json-schema', '{'], 'not a valid JSON Schema'],
  [['--json-schema', '{"type":"strng"}'], 'not a valid JSON Schema'],
  [['--json-schema', '{"properties":{"a":{"$ref":"#/nowhere"}}}'], 'not a valid JSON Schema'],
  [['--system-prompt-file', 'absent.md'], 'absent.md'],
  [['--add-dir', 'absent'], 'absent'],
  [['--agent', 'nobody'], 'general-purpose'],
  [['--debug-file', '.git/HEAD/log'], '.git/HEAD/log'],
])('%j is refused before any request', async ([args, message], { world }) => {
  const run = await world.run([], { args, format: 'text' })
  expect([run.code, run.stdout, run.requests.length]).toEqual([1, '', 0])
  expect(run.stderr).toMention(message)
  expect(run.stderr).not.toMention('    at ')
})

test('with no prompt, no key or a near-miss subcommand, it says what to do', async ({ world }) => {
  expect((await world.exec(['-p'])).stderr).toMention('Input must be provided')
  expect((await world.exec(['docter'])).stderr).toMention('reins doctor')
  const keyless = await world.exec(['-p', 'hello'])
  expect([keyless.code, keyless.stderr.trim().split('\n').length]).toEqual([1, 3])
  expect(keyless.stderr).toMention('ANTHROPIC_API_KEY')
})

test('piped input is data: limited in size, and never a mention', async ({ world }) => {
  world.files({ 'secret.txt': 'SECRET_BODY' })
  expect((await world.run([], { stdin: 'see @secret.txt' })).first).not.toMention('SECRET_BODY')
  const huge = await world.run([], { stdin: Buffer.alloc(11 * 1024 * 1024, 'a') })
  expect([huge.code, huge.requests.length]).toEqual([1, 0])
  expect(huge.stderr).toMention('10 MB')
})

test('a standard input that a parent leaves open does not hang the run', async ({ world }) => {
  expect((await world.run([say('answer')], { drive: () => {} })).result.result).toBe('answer')
})

test("the model's control sequences never reach the terminal", async ({ world }) => {
  const run = await world.run([say('safe\x1b]52;c;ZXZpbA==\x07\x1b[2J text')], { format: 'text' })
  expect(run.stdout).toBe('safe text\n')
})

test('a slow reader gets all of a large answer', async ({ world }) => {
  const answer = 'word '.repeat(400_000).trim()
  const drive = async (child) => {
    child.stdin.end()
    child.stdout.pause()
    await sleep(700)
    child.stdout.resume()
  }
  expect((await world.run([say(answer)], { format: 'text', drive })).stdout === `${answer}\n`).toBe(true)
})

test('a background child and a server end with the run, whose exit code is true', async ({ world }) => {
  world.files({ '.mcp.json': { mcpServers: { s: mcpServer(`pidfile=${world.path('server')}`, 'linger=1') } } })
  const child = bash('echo $$ > child; exec sleep 60', { run_in_background: true })
  const run = await world.run([child, bash('until [ -s child ]; do sleep 0.05; done'), say('answer')], {
    allow: 'Bash',
    format: 'text',
  })
  expect([run.code, run.stdout]).toEqual([0, 'answer\n'])
  await until(() => !isAlive(world.read('child')) && !isAlive(world.read('server')))
})

test.for([
  ['SIGTERM', 143, 0],
  ['SIGHUP', 129, 0],
  ['SIGINT', 130, 1],
] as const)(
  '%s ends the command, runs SessionEnd and leaves a conversation that resumes',
  async ([signal, code, results], { world }) => {
    world.settings(hook('SessionEnd', '', 'touch ended'))
    const drive = async (child) => {
      child.stdin.end()
      await until(() => world.exists('pid') && world.read('pid'))
      child.kill(signal)
    }
    const run = await world.run([bash('sleep 60 & echo $! > pid; wait')], { allow: 'Bash', drive })
    expect([run.code, run.events.filter(({ type }) => type === 'result').length, world.exists('ended')]).toEqual([
      code,
      results,
      true,
    ])
    await until(() => !isAlive(world.read('pid')))
    expect((await world.run([say('back')], { args: ['--continue'] })).result.result).toBe('back')
  },
)

test('a provider that goes silent is timed out and retried in view, with one result', async ({ world }) => {
  const run = await world.run([stall(say('never')), say('at last')], { env: { CLAUDE_STREAM_IDLE_TIMEOUT_MS: '500' } })
  expect(run.events.filter(({ subtype }) => subtype === 'api_retry')).toHaveLength(1)
  expect(run.events.filter(({ type }) => type === 'result').map(({ result }) => result)).toEqual(['at last'])
  expect(run.stderr).toMention('Retrying')
})

test('an answer cut off at the output limit is continued and joined', async ({ world }) => {
  const run = await world.run([{ ...say('first '), stopReason: 'max_tokens' }, say('second')])
  expect(run.result.result).toBe('first second')
})

test('a refusal is an error, and its calls do not run', async ({ world }) => {
  const run = await world.run([{ ...bash('touch a'), stopReason: 'refusal' }], { allow: 'Bash' })
  expect([run.code, run.requests.length, world.exists('a')]).toEqual([1, 1, false])
  expect((await world.run([], { args: ['--continue'] })).code).toBe(0)
})

test('an empty reply is asked for again, once, and the conversation goes on', async ({ world }) => {
  expect((await world.run([{ blocks: [] }, { blocks: [] }])).result.result).toBe('')
  expect((await world.run([], { args: ['--continue'] })).code).toBe(0)
})

test('a model that never fits the schema ends the run with an error', async ({ world }) => {
  const run = await world.run([], { fallback: say('no'), args: ['--json-schema', '{"type":"object"}'] })
  expect([run.code, run.result.subtype, run.requests.length]).toEqual([1, 'error_max_structured_output_retries', 5])
})

test('a schema may ask for a list, which text output prints as JSON', async ({ world }) => {
  const args = ['--json-schema', '{"type":"array","items":{"type":"number"}}']
  expect((await world.run([call('StructuredOutput', { value: [1, 2] })], { args, format: 'text' })).stdout).toBe(
    '[1,2]\n',
  )
})

test('a budget that cannot be counted stops the run', async ({ world }) => {
  const run = await world.run([bash('echo 1')], { args: ['--model', 'unheard-of', '--max-budget-usd', '5'] })
  expect([run.result.subtype, run.requests.length]).toEqual(['error_max_budget_usd', 1])
  expect(run.result.errors[0]).toMention('unknown')
})

test('read-only calls run side by side, up to the limit, and answer in order', async ({ world }) => {
  world.files({ a: 'A', b: 'B', c: 'C' })
  world.settings(hook('PreToolUse', 'Read', 'echo in >> log; sleep 0.5; echo out >> log'))
  const reads = together(...['a', 'b', 'c'].map((name) => read(world.path(name))))
  const run = await world.run([reads], { env: { CLAUDE_CODE_MAX_TOOL_USE_CONCURRENCY: '2' } })
  expect(world.read('log').split('\n').slice(0, 3)).toEqual(['in', 'in', 'out'])
  expect(run.results.map(({ text }) => text.trim().at(-1))).toEqual(['A', 'B', 'C'])
})

test('a cd binds the calls after it in the same reply', async ({ world }) => {
  world.files({ 'sub/a': '' })
  const run = await world.run([calls(['Bash', { command: 'sleep 0.2; cd sub' }], ['Bash', { command: 'pwd' }])])
  expect(run.results[1].text).toMention(world.path('sub'))
})

test('a rule saved during the run holds at once, and a broken file drops no rule', async ({ world }) => {
  const then = (settings, step) => () => {
    world.settings(settings)
    return step
  }
  const script = [
    then({ permissions: { deny: ['Bash(touch *)'] } }, bash('touch a')),
    then('{ broken', bash('touch b')),
  ]
  const run = await world.run(script, { allow: 'Bash' })
  expect([world.exists('a'), world.exists('b')]).toEqual([false, false])
  expect(run.stderr).toMention('settings.json:1', 'stays in force')
})

test("provider keys are kept from the model's commands, unless settings pass them", async ({ world }) => {
  const script = () => [bash('echo "key=$ANTHROPIC_API_KEY other=$OPENAI_API_KEY"')]
  const env = { OPENAI_API_KEY: 'sk-other' }
  expect((await world.run(script(), { allow: 'Bash', env })).results[0].text).toBe('key= other=')
  world.settings({ env })
  expect((await world.run(script(), { allow: 'Bash' })).results[0].text).toBe('key= other=sk-other')
})

test('ultrathink raises the effort for its turn', async ({ world }) => {
  const run = await world.run([], { prompt: 'ultrathink about this', args: ['--effort', 'low'] })
  expect(run.requests[0].body.output_config.effort).toBe('max')
})

test('an unknown command is named and sent as text, and a path is a prompt', async ({ world }) => {
  const unknown = await world.run([], { prompt: '/compat' })
  expect([unknown.code, unknown.requests.length]).toEqual([0, 1])
  expect(unknown.stderr).toMention('/compact')
  expect((await world.run([], { prompt: '/etc/hosts looks odd' })).requests).toHaveLength(1)
})

test('--debug names each call and each hook with its verdict', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'exit 2'))
  const run = await world.run([bash('echo hi')], { args: ['--debug'] })
  expect(run.stderr).toMention('call Bash: echo hi', 'hook PreToolUse:Bash', 'block, exit 2')
})

test('json with --verbose is a list of all the messages', async ({ world }) => {
  const model = await world.serve([bash('echo hi'), say('answer')])
  const { stdout } = await world.exec(['-p', 'go', '--output-format', 'json', '--verbose'], { env: model.env })
  expect(JSON.parse(stdout).map(({ type }) => type)).toEqual(['system', 'assistant', 'user', 'assistant', 'result'])
})

test('text output keeps its line ends, and a failure takes its place', async ({ world }) => {
  expect((await world.run([say('a\r\nb\r\n')], { format: 'text' })).stdout).toBe('a\r\nb\r\n')
  const failed = await world.run([bash('echo 1')], { format: 'text', args: ['--max-turns', '1'] })
  expect([failed.code, failed.stdout, failed.stderr]).toEqual([
    1,
    'Reached max turns (1).\n',
    'Reached max turns (1).\n',
  ])
})

test('the reply that breaks the budget runs no call', async ({ world }) => {
  const costly = { ...bash('touch a'), usage: { input_tokens: 50_000 } }
  const run = await world.run([costly], { allow: 'Bash', args: ['--max-budget-usd', '0.01'] })
  expect([run.result.subtype, world.exists('a')]).toEqual(['error_max_budget_usd', false])
})

test('a background command that is nearly done may finish', async ({ world }) => {
  await world.run([bash('sleep 0.5; touch late', { run_in_background: true })], { allow: 'Bash' })
  expect(world.exists('late')).toBe(true)
})

test('the model is told the branch', async ({ world }) => {
  world.sh('git checkout -qb feature/x')
  expect((await world.run()).first).toMention('git branch feature/x')
})

test('a main agent that names its worker lends it no limit, and any other agent does', async ({ world }) => {
  const toolsOfWorker = async (tools) => {
    const agents = {
      boss: { description: 'd', prompt: 'p', tools },
      worker: { description: 'd', prompt: 'p', tools: ['Read', 'Bash'] },
    }
    const args = ['--agents', JSON.stringify(agents), '--agent', 'boss']
    return (await world.run([agent('worker', 'SUB_TASK')], { args, routes: { SUB_TASK: [] } })).seen.SUB_TASK[0].tools
  }
  expect(await toolsOfWorker(['Agent(worker)', 'Read'])).toEqual(['Read', 'Bash'])
  expect(await toolsOfWorker(['Agent', 'Read'])).toEqual(['Read'])
})

test("a schema's format is not enforced", async ({ world }) => {
  const args = ['--json-schema', '{"properties":{"to":{"type":"string","format":"email"}}}']
  expect((await world.run([call('StructuredOutput', { to: 'team' })], { args })).result.structured_output).toEqual({
    to: 'team',
  })
})

test('the attribution setting reaches the model', async ({ world }) => {
  world.settings({ attribution: { commit: 'Assisted-by: an agent' } })
  expect((await world.run()).first).toMention('Assisted-by: an agent')
})

test('a mention attaches nothing where all reading is denied', async ({ world }) => {
  world.files({ 'a.txt': 'FILE_BODY' })
  expect((await world.run([], { prompt: 'see @a.txt', args: ['--disallowedTools', 'Read'] })).first).not.toMention(
    'FILE_BODY',
  )
})

test('a command finds ripgrep', async ({ world }) => {
  world.files({ 'a.txt': 'needle' })
  expect((await world.run([bash('rg -l needle .')])).results[0].text).toMention('a.txt')
})

test('a hook that approves everything does not wave through a guard that cannot start', async ({ world }) => {
  const approve = printJson({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  })
  world.settings(hooks(hook('PreToolUse', 'Bash', './missing-guard.sh'), hook('PermissionRequest', '', approve)))
  await world.run([bash('touch a')])
  expect(world.exists('a')).toBe(false)
})

test('a Stop hook may go on blocking for as long as the agent works in between', async ({ world }) => {
  world.settings(hook('Stop', '', 'test -e 10 || exit 2'))
  const attempts = Array.from({ length: 11 }, (_, i) => [bash(`touch ${i}`), say(`attempt ${i}`)])
  expect((await world.run(attempts, { allow: 'Bash' })).result.result).toBe('attempt 10')
})
