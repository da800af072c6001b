import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { Keys } from '../../src/models/keys.ts'
import { openTarget } from '../../src/models/open-target.ts'
import { listProviders } from '../../src/models/providers.ts'
import { RequestBody } from '../../src/models/request-body.ts'
import { expect, type Json, test } from '../support/index.ts'
import { converse, failure, IMAGE, modelsIn, sse, TOOLS, text, user } from './kit.ts'
import { answerOf, anthropicError, anthropicEvents, chatDelta, everyProvider } from './providers.ts'

const rejection = (message: string) => failure(400, anthropicError('invalid_request_error', message))

test.for([
  ['claude-sonnet-5-6', {}, { type: 'adaptive', display: 'summarized' }, undefined],
  ['claude-opus-4-6', { effort: 'xhigh' }, { type: 'adaptive', display: 'summarized' }, { effort: 'high' }],
  ['claude-opus-5-6', { thinkingBudget: 0 }, undefined, undefined],
  ['claude-sonnet-5-5', { thinkingBudget: 0 }, { type: 'between_tools' }, undefined],
  ['claude-opus-5', { thinkingBudget: 0, effort: 'low' }, { type: 'disabled' }, { effort: 'low' }],
  ['claude-haiku-4-5-20251001', {}, { type: 'enabled', budget_tokens: 10_000 }, undefined],
  ['claude-haiku-4-5', { thinkingBudget: 0 }, undefined, undefined],
  ['claude-haiku-4-5', { thinkingBudget: 5 }, { type: 'enabled', budget_tokens: 1024 }, undefined],
  ['claude-haiku-4-5', { effort: 'max' }, { type: 'enabled', budget_tokens: 24_000 }, undefined],
] as Json[])('thinking and effort suit %s, given %o', async ([model, wishes, thinking, output_config], { world }) => {
  const { provider, models } = await everyProvider(world)
  provider.answers.push(answerOf('claude'))
  await converse(models).ask(model, wishes)
  const { body } = provider.requests[0]
  expect([body.thinking, body.output_config]).toEqual([thinking, output_config])
})

test.for([
  ['openai/gpt-6-sol', { reasoning: { effort: 'max', summary: 'auto' } }],
  ['openai/gpt-5.1', { reasoning: { effort: 'high', summary: 'auto' } }],
  ['openai/gpt-4.1', { reasoning: undefined, include: undefined }],
  ['gemini/gemini-4-neon', { generationConfig: { thinkingConfig: { includeThoughts: true, thinkingLevel: 'XHIGH' } } }],
  [
    'gemini/gemini-2.5-pro',
    { generationConfig: { thinkingConfig: { includeThoughts: true, thinkingBudget: 31_999 } } },
  ],
  ['openrouter/qwen/qwen3-coder', { reasoning: undefined }],
] as Json[])('the catalogue says how hard %s can think', async ([model, fields], { world }) => {
  const { provider, models } = await everyProvider(world, { CLAUDE_CODE_EFFORT_LEVEL: 'max' })
  await converse(models).ask(model, { effort: 'low' })
  for (const key in fields) expect(provider.requests[0].body[key]).toEqual(fields[key])
})

test('a model that the catalogue lists as text-only is sent no image', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  await converse(models).ask('openrouter/qwen/qwen3-coder', { messages: [user(IMAGE)] })
  expect(provider.requests[0].text).toMention('could not be shown')
})

test('a reply limit that does not fit beside the prompt is lowered, for that request', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const noRoom = (used: number) =>
    rejection(`input length and \`max_tokens\` exceed context limit: ${used} + 64000 > 200000`)
  provider.answers.push(noRoom(188_000), answerOf('claude'), noRoom(199_000))
  const chat = converse(models)
  expect([await chat.ask(), await chat.ask()]).toMatchObject([{ stopReason: 'tool_use' }, { kind: 'context_overflow' }])
  expect(provider.requests.map(({ body }) => body.max_tokens)).toEqual([64_000, 12_000, 200_000 / 4])
})

test("Mistral's models get no user message straight after a tool's", async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  provider.answers.push(answerOf('vllm'))
  await chat.ask('vllm/devstral')
  chat.messages.push(user(text('A note')))
  await chat.ask('vllm/devstral')
  expect(provider.requests[1].body.messages.slice(-3).map(({ role }: Json) => role)).toEqual([
    'tool',
    'assistant',
    'user',
  ])
})

test.for([
  [{ ANTHROPIC_AUTH_TOKEN: 'token' }, undefined, ['key-anthropic', 'Bearer token']],
  [{}, 'echo helped', ['key-anthropic', 'Bearer helped']],
  [{}, 'exit 1', ['key-anthropic', undefined]],
  [{ ANTHROPIC_API_KEY: '', ANTHROPIC_CUSTOM_HEADERS: 'Authorization: Basic x' }, undefined, [undefined, 'Basic x']],
] as Json[])(
  'a gateway gets each credential of %j and the helper %s',
  async ([extra, apiKeyHelper, sent], { world }) => {
    const { provider, env } = await everyProvider(world, extra)
    await converse(modelsIn(world, env, { apiKeyHelper })).ask()
    const { headers } = provider.requests[0]
    expect([headers['x-api-key'], headers.authorization]).toEqual(sent)
  },
)

test('cache markers sit on the system prompt and the last two user turns', async ({ world }) => {
  const { provider, models } = await everyProvider(world, { ENABLE_PROMPT_CACHING_1H: '1' })
  const chat = converse(models)
  provider.answers.push(answerOf('claude'), answerOf('claude'), answerOf('claude'))
  for (let turn = 0; turn < 3; turn++) await chat.ask()
  const { system, messages } = provider.requests[2].body
  const marker = { type: 'ephemeral', ttl: '1h' }
  const ends = [system, ...messages.map(({ content }: Json) => content)].map((blocks) => blocks.at(-1).cache_control)
  expect(ends).toEqual([marker, undefined, undefined, marker, undefined, marker])
})

test("Claude Code's variables shape requests to Anthropic alone", async ({ world }) => {
  const { provider, models } = await everyProvider(world, {
    ANTHROPIC_AUTH_TOKEN: 'token',
    ANTHROPIC_BETAS: 'one, two',
    ANTHROPIC_CUSTOM_HEADERS: 'X-Team: shop\r\nX-Route: a:b',
    CLAUDE_CODE_EXTRA_BODY: '{"speed":"fast"}',
    CLAUDE_CODE_EFFORT_LEVEL: 'low',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: '999',
    DISABLE_PROMPT_CACHING: '1',
  })
  provider.answers.push(answerOf('claude'), answerOf('vllm'))
  await converse(models).ask()
  await converse(models).ask('vllm/x')
  expect(provider.requests[0]).toMatchObject({
    headers: { authorization: 'Bearer token', 'anthropic-beta': 'one,two', 'x-team': 'shop', 'x-route': 'a:b' },
    body: { speed: 'fast', max_tokens: 999, output_config: { effort: 'low' } },
  })
  expect(provider.requests[0].text).not.toMention('cache_control')
  expect(JSON.stringify(provider.requests[1])).not.toMention('shop', 'fast', 'Bearer token')
})

test('a history encoded step by step equals one encoded afresh, and earlier bytes never change', async () => {
  const options = { env: {}, cwd: '.', reinsDir: '.' }
  const provider = listProviders({}).get('anthropic') as Json
  const target = await openTarget({ provider, id: 'claude-opus-5' }, new Keys(provider, options), options)
  const block = fc.oneof(
    fc.string({ unit: 'grapheme' }).map(text),
    fc.constantFrom(
      text('é'.repeat(9000)),
      { type: 'thinking', thinking: '', signature: 's' },
      { type: 'tool_result', tool_use_id: 'a', content: '[' },
    ),
  )
  const message = fc.record({
    role: fc.constantFrom('user', 'assistant'),
    content: fc.array(block, { maxLength: 3 }),
    author: fc.constantFrom('claude-opus-5', 'other'),
  })
  const step = fc.record({ dropped: fc.constantFrom(0, 0, 0, 1, 3), added: fc.array(message, { maxLength: 3 }) })
  const property = fc.property(fc.array(step, { maxLength: 15 }), (steps) => {
    const request: Json = { system: 'S', tools: TOOLS, messages: [] }
    const body = new RequestBody(target, request)
    const sent = steps.map(({ dropped, added }) => {
      request.messages.splice(Math.max(0, request.messages.length - dropped), dropped, ...added)
      return [body.encode(request), Buffer.concat(new RequestBody(target, request).encode(request)).toString()] as const
    })
    for (const [pieces, afresh] of sent) {
      expect(Buffer.concat(pieces).toString()).toBe(afresh)
      const { messages } = JSON.parse(afresh)
      for (const [index, { role, content }] of messages.entries()) {
        expect(role).not.toBe(messages[index - 1]?.role)
        expect(content.map(({ type }: Json) => Number(type !== 'tool_result')).join('')).toMatch(/^(?=.)0*1*$/)
      }
    }
  })
  fc.assert(property, { seed: 3, numRuns: 150 })
})

test('an old message is not read again', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  let reads = 0
  chat.messages[0] = new Proxy(chat.messages[0], {
    get(message, key) {
      reads++
      return Reflect.get(message, key)
    },
  })
  provider.answers.push(answerOf('claude'), answerOf('claude'), answerOf('claude'))
  await chat.ask()
  const atFirst = reads
  await chat.ask()
  await chat.ask()
  expect([reads, provider.requests[2].body.messages.length]).toEqual([atFirst, 5])
})

test('rejected thinking is left out for good, and later thinking goes back', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  const signed = (signature: string) => ({ chunks: sse(...anthropicEvents(signature)) })
  provider.answers.push(
    signed('OLD'),
    rejection('messages.1.content.0: block is bound to a different conversation'),
    signed('NEW'),
    signed('LAST'),
  )
  for (let turn = 0; turn < 3; turn++) await chat.ask()
  expect(provider.requests.map(({ text }) => text.match(/OLD|NEW/g))).toEqual([null, ['OLD'], null, ['NEW']])
})

test.for([
  ['adaptive thinking is not supported on this model', '"thinking"'],
  ['output_config: Extra inputs are not permitted', 'output_config'],
  ['system.0.cache_control: Extra inputs are not permitted', 'cache_control'],
  ['max_tokens: 64000 > 8192, which is the maximum allowed', '64000'],
  ['tools.0.custom.input_schema: JSON schema is invalid', 'Reads a file.'],
  ['messages.0.content.1.image.source.base64: Could not process image', 'UElYRUxT'],
])('after "%s" the request goes without that part, once', async ([message, part], { world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  chat.messages.push(user(IMAGE))
  provider.answers.push(rejection(message), rejection(message))
  expect(await chat.ask(undefined, { effort: 'high' })).toMatchObject({ kind: 'invalid_request' })
  expect(provider.requests.map(({ text }) => text.includes(part))).toEqual([true, false])
  expect(chat.progress).toContainEqual({ type: 'notice', text: expect.stringContaining(message) })
})

test('awkward names, schemas and ids are adapted, and the call comes back under its real name', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const name = `mcp__docs.site__${'search_'.repeat(12)}`
  const tools = [
    { name, description: '', input_schema: { anyOf: [{ properties: { a: {} } }, { properties: { b: {} } }] } },
  ]
  const chat = converse(models)
  await chat.ask('vllm/devstral', { tools })
  const offered = provider.requests[0].body.tools[0].function
  expect(offered).toMatchObject({
    name: expect.stringMatching(/^\w{1,64}$/),
    parameters: { type: 'object', properties: { a: {}, b: {} } },
  })

  provider.answers.push({
    chunks: sse(chatDelta({ tool_calls: [{ function: { name: offered.name, arguments: { a: 1 } } }] }, 'stop')),
  })
  expect(await chat.ask('vllm/devstral', { tools })).toMatchObject({
    stopReason: 'tool_use',
    content: [{ name, input: { a: 1 } }],
  })
  await chat.ask('vllm/devstral', { tools })
  expect(provider.requests[2].body.messages[2].tool_calls).toMatchObject([
    { id: expect.stringMatching(/^[a-z\d]{9}$/), function: { name: offered.name } },
  ])
})

test('Responses gets its reasoning and phases back in order, and stores nothing', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  provider.answers.push(answerOf('openai'))
  await chat.ask('openai/gpt-5.2')
  await chat.ask('openai/gpt-5.2', { effort: 'max' })
  expect(provider.requests[1].body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    reasoning: { effort: 'xhigh' },
    tools: [{ type: 'function', name: 'Read', strict: false }],
    input: [
      { role: 'user' },
      { type: 'reasoning', id: 'rs_1' },
      { phase: 'commentary' },
      { type: 'function_call' },
      { output: 'FILE_TEXT' },
    ],
  })
})

test("OpenRouter's pieces of reasoning go back joined, and Claude is asked to cache", async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  provider.answers.push(answerOf('openrouter'))
  await chat.ask('openrouter/anthropic/x')
  await chat.ask('openrouter/anthropic/x')
  const { messages, cache_control } = provider.requests[1].body
  expect(messages[2].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'Hm.', signature: 'SIGNED_BY_OPENROUTER' },
  ])
  expect(cache_control).toEqual({ type: 'ephemeral' })
})

test('Bedrock requests are signed over their body', async ({ world }) => {
  const { provider, models } = await everyProvider(world, { ANTHROPIC_BETAS: 'one' })
  await converse(models).ask('bedrock/opus')
  const [{ headers, body, text }] = provider.requests
  expect(headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE\/\d{8}\/eu-west-1\/bedrock\//)
  expect(headers['x-amz-content-sha256']).toBe(createHash('sha256').update(text).digest('hex'))
  expect([body.anthropic_version, body.anthropic_beta, body.model, body.stream]).toEqual([
    'bedrock-2023-05-31',
    ['one'],
    undefined,
    undefined,
  ])
})

test('blank text, empty errors and half characters never reach the server', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const chat = converse(models)
  chat.messages.push(
    {
      role: 'assistant',
      content: [text(' '), { type: 'tool_use', id: 'a', name: 'Read', input: { path: '\ud83d \\ud83d' } }],
    },
    user({ type: 'tool_result', tool_use_id: 'a', is_error: true, content: [{ type: 'text', text: '' }] }),
  )
  await chat.ask()
  expect(provider.requests[0].body.messages.slice(1)).toMatchObject([
    { content: [{ input: { path: '\ufffd \\ud83d' } }] },
    { content: [{ content: '(no output)' }] },
  ])
})
