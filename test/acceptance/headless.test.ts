import { describe } from 'vitest'
import {
  after,
  bash,
  call,
  calls,
  expect,
  onJson,
  read,
  say,
  sendJson,
  sleep,
  test,
  think,
  together,
  userMessage,
} from '../support/index.ts'

/** A request as text that the next request must begin with. */
function prefixOf({ tools, system, messages }) {
  const plain = (key, value) => {
    if (key === 'cache_control') return undefined
    return key === 'content' && typeof value === 'string' ? [{ type: 'text', text: value }] : value
  }
  return JSON.stringify([tools, system, messages], plain).slice(0, -']]'.length)
}

test('text output is the final answer alone', async ({ world }) => {
  const run = await world.run([bash('echo hi'), say('forty-two')], { format: 'text' })
  expect(run.code).toBe(0)
  expect(run.stdout).toBe('forty-two\n')
})

test('json output carries result, usage and session id', async ({ world }) => {
  const { result } = await world.run([bash('echo hi'), say('answer')], { format: 'json' })
  expect(result.subtype).toBe('success')
  expect(result.is_error).toBe(false)
  expect(result.result).toBe('answer')
  expect(result.num_turns).toBe(2)
  expect(result.usage.input_tokens).toBe(200)
  expect(result.usage.output_tokens).toBe(20)
  expect(result.session_id).toBeTruthy()
  expect(result.total_cost_usd).toBeGreaterThan(0)
  expect(result.duration_ms).toBeGreaterThanOrEqual(0)
})

test('stream-json reports init, assistant, user and result in order', async ({ world }) => {
  const run = await world.run([bash('echo hi'), say('answer')])
  expect(run.events.filter((event) => event.type !== 'system').map((event) => event.type)).toEqual([
    'assistant',
    'user',
    'assistant',
    'result',
  ])
  expect(run.init.cwd).toBe(world.dir)
  expect(run.init.permissionMode).toBe('default')
  expect(run.init.tools).toContain('Bash')
})

test('partial messages stream as stream_event', async ({ world }) => {
  const run = await world.run([say('answer')], { args: ['--include-partial-messages'] })
  expect(run.events.some((event) => event.type === 'stream_event' && event.event.delta?.text === 'answer')).toBe(true)
})

test('piped input joins the prompt', async ({ world }) => {
  const run = await world.run([], { prompt: 'explain this', stdin: 'PIPED_LOG' })
  expect(run.first).toMention('explain this', 'PIPED_LOG')
})

test('piped input alone is the prompt', async ({ world }) => {
  const run = await world.run([], { prompt: null, stdin: 'PIPED_PROMPT' })
  expect(run.first).toMention('PIPED_PROMPT')
})

test('json-schema retries an invalid answer and returns structured_output', async ({ world }) => {
  const schema = {
    type: 'object',
    properties: { names: { type: 'array', items: { type: 'string' } } },
    required: ['names'],
  }
  const run = await world.run([call('StructuredOutput', { names: 3 }), call('StructuredOutput', { names: ['a'] })], {
    format: 'json',
    args: ['--json-schema', JSON.stringify(schema)],
  })
  expect(run.results[0].error).toBe(true)
  expect(run.result.structured_output).toEqual({ names: ['a'] })
})

test('max-turns stops the run with an error result', async ({ world }) => {
  const run = await world.run([bash('echo 1'), bash('echo 2'), bash('echo 3')], { args: ['--max-turns', '2'] })
  expect(run.result.subtype).toBe('error_max_turns')
  expect(run.requests).toHaveLength(2)
  expect(run.code).toBe(1)
})

test('max-budget-usd stops the run', async ({ world }) => {
  const run = await world.run([{ ...bash('echo 1'), usage: { input_tokens: 50_000 } }, bash('echo 2')], {
    args: ['--max-budget-usd', '0.01'],
  })
  expect(run.result.subtype).toBe('error_max_budget_usd')
  expect(run.requests).toHaveLength(1)
})

test('system prompt flags replace and append', async ({ world }) => {
  const run = await world.run([], { args: ['--system-prompt', 'OWN_PROMPT', '--append-system-prompt', 'ADDED_PROMPT'] })
  expect(JSON.stringify(run.requests[0].body.system)).toMention('OWN_PROMPT', 'ADDED_PROMPT')
})

test('model aliases resolve', async ({ world }) => {
  const run = await world.run([], { args: ['--model', 'haiku'], env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'small-model' } })
  expect(run.requests[0].body.model).toBe('small-model')
})

test('the tools flag limits the tools offered', async ({ world }) => {
  const run = await world.run([], { args: ['--tools', 'Read,Bash'] })
  expect(run.requests[0].tools.toSorted()).toEqual(['Bash', 'Read'])
})

test('requests mark a prompt cache breakpoint and keep their prefix', async ({ world }) => {
  const run = await world.run([bash('echo 1')])
  const [first, second] = run.requests.map((request) => request.body)
  expect(JSON.stringify(second)).toMention('cache_control')
  expect(second.system).toEqual(first.system)
  expect(second.tools).toEqual(first.tools)
})

test('history only grows, across lazily loaded rules and a resume', async ({ world }) => {
  world.files({ 'api/CLAUDE.md': 'API_NOTES', 'api/a.ts': '1' })
  const before = await world.run([bash('echo 1'), read(world.path('api/a.ts')), bash('echo 2')])
  world.files({ 'untracked.txt': 'changes git status' })
  const resumed = await world.run([], { args: ['--continue'] })
  const prefixes = [...before.requests, ...resumed.requests].map(({ body }) => prefixOf(body))
  expect(prefixes).toHaveLength(5)
  for (const [i, prefix] of prefixes.slice(1).entries()) expect(prefix.slice(0, prefixes[i].length)).toBe(prefixes[i])
})

test('thinking blocks go back with their signature', async ({ world }) => {
  const run = await world.run([together(think('hmm'), bash('echo 1'))])
  const answer = run.requests[1].body.messages.find((message) => message.role === 'assistant')
  expect(answer.content[0]).toEqual(run.sent[0][0])
})

test('an unknown tool or bad input is an error result, not a crash', async ({ world }) => {
  const run = await world.run([calls(['Nonesuch', {}], ['Read', { wrong: 1 }]), say('fine')])
  expect(run.results.map((result) => result.error)).toEqual([true, true])
  expect(run.result.result).toBe('fine')
})

test('rate limits and overload are retried', async ({ world }) => {
  const run = await world.run([after([429, 529, 500], say('at last'))])
  expect(run.result.result).toBe('at last')
})

test('a stream that breaks is retried and its tool runs once', async ({ world }) => {
  const run = await world.run([after(['cut', 'overloaded'], bash('echo x >> log')), say('fine')], { allow: 'Bash' })
  expect(world.read('log')).toBe('x\n')
  expect(run.result.result).toBe('fine')
})

test('a rejected request ends with an error and exit 1', async ({ world }) => {
  const run = await world.run([after(Array(20).fill(400), say('never'))])
  expect(run.code).toBe(1)
  expect(run.result.is_error).toBe(true)
})

test('resume and continue restore the conversation', async ({ world }) => {
  const { result } = await world.run([bash('echo TOOL_SAID'), say('FIRST_ANSWER')], { prompt: 'FIRST_PROMPT' })
  const resumed = await world.run([], { prompt: 'SECOND_PROMPT', args: ['--resume', result.session_id] })
  expect(resumed.first).toMention('FIRST_PROMPT', 'TOOL_SAID', 'FIRST_ANSWER')
  expect(resumed.result.session_id).toBe(result.session_id)
  const run = await world.run([], { args: ['--continue'] })
  expect(run.first).toMention('FIRST_ANSWER', 'SECOND_PROMPT')
})

test('fork-session leaves the original untouched', async ({ world }) => {
  const id = (await world.run([say('BASE')])).result.session_id
  const fork = await world.run([], { prompt: 'ON_FORK', args: ['--resume', id, '--fork-session'] })
  expect(fork.result.session_id).not.toBe(id)
  const run = await world.run([], { args: ['--resume', id] })
  expect(run.first).not.toMention('ON_FORK')
})

test('a conversation killed during a tool call resumes', async ({ world }) => {
  const id = crypto.randomUUID()
  const drive = async (child) => {
    child.stdin.end()
    await expect.poll(() => world.exists('started')).toBe(true)
    await sleep(500)
    child.kill('SIGKILL')
  }
  await world.run([bash('touch started; sleep 5')], {
    prompt: 'BEFORE_KILL',
    allow: 'Bash',
    args: ['--session-id', id],
    drive,
  })
  const run = await world.run([say('back')], { args: ['--resume', id] })
  expect(run.first).toMention('BEFORE_KILL')
  expect(run.result.result).toBe('back')
})

test('stream-json input holds a conversation of several turns', async ({ world }) => {
  const prompts = ['TURN_ONE', 'TURN_TWO']
  const drive = (child) => {
    const next = () => (prompts.length ? sendJson(child, userMessage(prompts.shift())) : child.stdin.end())
    onJson(child, ({ type }) => type === 'result' && next())
    next()
  }
  const run = await world.run([say('one'), say('two')], {
    prompt: null,
    args: ['--input-format', 'stream-json'],
    drive,
  })
  expect(run.events.filter((event) => event.type === 'result').map((event) => event.result)).toEqual(['one', 'two'])
  expect(run.last).toMention('TURN_ONE', 'TURN_TWO')
})

test('the control protocol asks the host for permission', async ({ world }) => {
  const asked = []
  const drive = (child) => {
    sendJson(child, { type: 'control_request', request_id: 'init', request: { subtype: 'initialize' } })
    onJson(child, ({ type, request, request_id }) => {
      if (type === 'control_response') sendJson(child, userMessage('go'))
      if (type === 'result') child.stdin.end()
      if (request?.subtype !== 'can_use_tool') return
      asked.push(request.tool_name)
      const response = { behavior: 'allow', updatedInput: { command: 'touch changed' } }
      sendJson(child, { type: 'control_response', response: { subtype: 'success', request_id, response } })
    })
  }
  const args = ['--input-format', 'stream-json', '--permission-prompt-tool', 'stdio']
  await world.run([bash('touch original')], { prompt: null, args, drive })
  expect(asked).toEqual(['Bash'])
  expect(world.exists('changed')).toBe(true)
  expect(world.exists('original')).toBe(false)
})

describe('beyond Claude Code', () => {
  test('an OpenAI-compatible server drives the same loop', async ({ world }) => {
    const env = (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'test-key' })
    const run = await world.run([bash('echo via-chat'), say('fine')], { args: ['--model', 'openai/local-model'], env })
    expect(run.requests[0].body.model).toBe('local-model')
    expect(run.requests[0].body.messages[0].role).toBe('system')
    expect(run.result.result).toBe('fine')
    expect(run.results[0].text).toMention('via-chat')
  })

  test('a wrong key fails at once and says so', async ({ world }) => {
    const run = await world.run([after(Array(20).fill(401), say('never'))], { format: 'text' })
    expect(run.code).toBe(1)
    expect(run.requests.length).toBeLessThanOrEqual(2)
    expect(run.stdout + run.stderr).toMention('ANTHROPIC_API_KEY')
  })
})
