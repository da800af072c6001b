import { ANTHROPIC_MODELS } from '@earendil-works/pi-ai/providers/anthropic.models'
import fc from 'fast-check'
import { claudeTraits } from '../../src/models/claude.ts'
import { expect, type Json, test } from '../support/index.ts'
import { converse, modelsIn, sse, startProvider, text, user } from './kit.ts'
import { answerOf, anthropicEvents, chatDelta, everyProvider } from './providers.ts'

const READ = '{"name": "Read", "arguments": {"path": "a.txt"}}'
const CALL = { type: 'tool_use', id: expect.any(String), name: 'Read', input: { path: 'a.txt' } }
const printing = (...pieces: string[]) => ({
  chunks: sse(...pieces.map((content) => chatDelta({ content })), chatDelta({}, 'stop')),
})
const counting = (prompt_tokens: number) => ({
  chunks: sse({ ...chatDelta({ content: 'Sure.' }, 'stop'), usage: { prompt_tokens } }),
})

test.for([
  ['end_turn', 'tool_use', true],
  ['pause_turn', 'pause_turn', true],
  ['max_tokens', 'max_tokens', false],
  ['model_context_window_exceeded', 'model_context_window_exceeded', false],
  ['refusal', 'refusal', false],
  ['schema_enforcement_failed', undefined, false],
] as Json[])('a call in a reply that stops with %s', async ([sent, stopReason, runs], { world }) => {
  const { provider, models } = await everyProvider(world, { CLAUDE_CODE_MAX_RETRIES: '0' })
  provider.answers.push({ chunks: sse(...anthropicEvents('s', sent)) })
  const reply = await converse(models).ask()
  expect([reply.stopReason, reply.content?.at(-1).type === 'tool_use']).toEqual([stopReason, runs])
})

test('a finished reply counts even if the connection then stalls or drops', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  provider.answers.push({ ...answerOf('claude'), ending: 'stall' }, { ...answerOf('vllm'), ending: 'cut' })
  const chat = converse(models)
  expect([await chat.ask(), await chat.ask('vllm/x')]).toMatchObject([
    { stopReason: 'tool_use' },
    { stopReason: 'tool_use' },
  ])
})

const piecesOf = (...pieces: Json[]) => sse(...pieces.map((piece) => chatDelta({ tool_calls: [piece] })), '[DONE]')
const WHOLE_CALL = { name: 'Read', arguments: '{"path": "a.txt"}' }
const WHOLE_CHAT = {
  choices: [{ message: { tool_calls: [{ id: 'a', function: WHOLE_CALL }] }, finish_reason: 'stop' }],
}

test.for([
  ['does not stream', { json: WHOLE_CHAT }, [CALL]],
  ['labels its stream as JSON', { ...printing('Hi'), headers: { 'content-type': 'application/json' } }, [text('Hi')]],
  [
    'leaves its last event open',
    { chunks: [`data: ${JSON.stringify(chatDelta({ content: 'Hi' }, 'stop'))}`] },
    [text('Hi')],
  ],
  [
    'gives two calls one index and no id',
    { chunks: piecesOf({ index: 0, function: WHOLE_CALL }, { index: 0, id: '', function: WHOLE_CALL }) },
    [CALL, CALL],
  ],
  [
    'gives each piece a new id',
    {
      chunks: piecesOf(
        { index: 0, id: 'a', function: { name: 'Read', arguments: '{"path":' } },
        { index: 0, id: 'b', function: { arguments: '"a.txt"}' } },
      ),
    },
    [CALL],
  ],
  [
    'repeats the name in each piece',
    {
      chunks: piecesOf(
        ...['{"path":', '"a.txt"}', ''].map((json) => ({ index: 0, function: { name: 'Read', arguments: json } })),
      ),
    },
    [CALL],
  ],
] as Json[])('a compatible server that %s is understood', async ([, answer, content], { world }) => {
  const { provider, models } = await everyProvider(world)
  provider.answers.push(answer)
  expect(await converse(models).ask('vllm/x')).toMatchObject({ content })
})

test('a gateway for Claude that does not stream is understood, and a web page is not', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const content = [text('Hi'), { ...CALL, id: 'a' }]
  provider.answers.push(
    { chunks: ['<img src="data:image/png;base64,AA">'], headers: { 'content-type': 'text/html' } },
    { json: { type: 'message', content, stop_reason: 'tool_use', usage: { output_tokens: 7 } } },
  )
  const chat = converse(models)
  expect((await chat.ask()).message).toMention('Check its address')
  expect(await chat.ask()).toMatchObject({ content, usage: { output_tokens: 7 } })
})

test.for(Object.values(ANTHROPIC_MODELS))('the built-in table agrees with the catalogue on $id', (listed) => {
  const { tiers, ...price } = listed.cost as Json
  expect(claudeTraits(listed.id)).toMatchObject({ contextWindow: listed.contextWindow, price })
})

test('calls that are interleaved, share an index or are broken stay apart', async ({ world }) => {
  const { provider, models } = await everyProvider(world)
  const piece = (index: number, json: string, id?: string) =>
    chatDelta({ tool_calls: [{ index, id, function: { name: id && 'Read', arguments: json } }] })
  const pieces = [
    piece(0, '{"path"', 'a'),
    piece(1, '{"path": ', 'b'),
    piece(0, ':"1"}'),
    piece(0, '', 'c'),
    piece(2, '[]', 'd'),
  ]
  provider.answers.push({ chunks: sse(...pieces, '[DONE]') })
  const reply = await converse(models).ask('vllm/x')
  expect(reply.content.map(({ id, input }: Json) => [id, input])).toEqual([
    ['a', { path: '1' }],
    ['b', {}],
    ['c', {}],
    ['d', {}],
  ])
  expect(reply.malformedCalls).toEqual({
    b: expect.stringContaining('not valid JSON'),
    d: expect.stringContaining('object'),
  })
})

const asProse = (printed: string) => [printed, [text(printed)]]

test.for([
  [`Let me look.\n<tool_call>\n${READ}\n</tool_call>`, [text('Let me look.\n'), CALL]],
  [`<tool_call>${READ}</tool_call>\n<tool_call>${READ}</tool_call>\n`, [CALL, CALL]],
  [
    '<tool_call>\n<function=Read>\n<parameter=path>\n12\n</parameter>\n<parameter=limit>\n5\n</parameter>\n</function>\n</tool_call>',
    [{ ...CALL, input: { path: '12', limit: 5 } }],
  ],
  [`[TOOL_CALLS][${READ}]`, [CALL]],
  [READ.replace('arguments', 'parameters'), [CALL]],
  [`\`\`\`json\n${READ}\n\`\`\``, [CALL]],
  [`<think>\nA <b> tag.</think>\n\n${READ}`, [{ type: 'thinking', thinking: '\nA <b> tag.', signature: '' }, CALL]],
  ['<tool_call>{"name": "Read", "arguments": {"path": </tool_call>', [{ ...CALL, input: {} }]],
  asProse(`A call looks like <tool_call>${READ}</tool_call>`),
  asProse(`For example:\n\`\`\`\n<tool_call>${READ}</tool_call>\n\`\`\``),
  asProse(`You could send this:\n${READ}`),
  asProse(`<tool_call>${READ}</tool_call>\nis what the file says.`),
  asProse(READ.replace('Read', 'Ada')),
  asProse('<div>\n  [1] 📄 {x}\n</div>\nand a good deal more text after that 📄📄📄📄📄📄📄📄📄📄📄📄📄📄\n'),
] as Json[])('printed text is read the same however it is split: %j', async ([printed, content], { world }) => {
  const { provider, models } = await everyProvider(world)
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 40 }), async (size) => {
    provider.answers.push(printing(...printed.match(new RegExp(`.{1,${size}}`, 'gsu'))))
    const chat = converse(models)
    expect((await chat.ask('ollama/x')).content).toEqual(content)
    expect(chat.progress.every(({ event }: Json) => (event?.delta?.text ?? '').isWellFormed())).toBe(true)
  })
  await fc.assert(property, { seed: 5, numRuns: 12, examples: [[1], [500]] })
})

test.for([
  ['claude-sonnet-5-5', 'claude', 40 * 2 + 60 * 0.1 + 20 * 10],
  ['openai/gpt-5.1-2025-11-13', 'openai', 40 * 1.25 + 60 * 0.125 + 20 * 10],
  ['claude-unheard-of', 'claude', undefined],
  ['ollama/qwen3', 'ollama', undefined],
] as Json[])('the cost of a reply from %s', async ([model, shape, millionths], { world }) => {
  const { provider, models } = await everyProvider(world)
  provider.answers.push(answerOf(shape))
  const reply = await converse(models).ask(model)
  expect([reply.stopReason, reply.costUsd]).toEqual(['tool_use', millionths && expect.closeTo(millionths / 1e6, 10)])
})

test.for([
  ['ollama/qwen3', { '/api/ps': { models: [{ name: 'qwen3:latest', context_length: 4096 }] } }],
  ['ollama/qwen3', { '/api/ps': { models: [] }, '/api/show': { parameters: 'top_k 20\nnum_ctx    4096' } }],
  ['llamacpp/any', { '/props': { default_generation_settings: { n_ctx: 4096 } } }],
  [
    'vllm/a',
    {
      '/v1/models': {
        data: [
          { id: 'b', max_model_len: 9 },
          { id: 'a', max_model_len: 4096 },
        ],
      },
    },
  ],
  [
    'lmstudio/a',
    { '/api/v0/models': { data: [{ id: 'a', max_context_length: 131_072, loaded_context_length: 4096 }] } },
  ],
  [
    'office/a',
    {
      '/v1/models': { data: [{ id: 'a', owned_by: 'library' }] },
      '/api/ps': { models: [{ name: 'a', context_length: 4096 }] },
    },
  ],
] as Json[])('%s is asked for its real window', async ([name, pages], { world }) => {
  const { models } = await everyProvider(world, {}, pages)
  expect(await models.resolve(name, await models.main())).toMatchObject({ contextWindow: 4096, maxOutputTokens: 1024 })
})

test.for([
  ['cut at the window', 4096, 'const a = b(c);\n'.repeat(1500), true],
  ['old messages dropped', 2900, 'one two three '.repeat(3000), true],
  ['read whole', 9100, 'one two three '.repeat(3000), false],
  ['read whole, though it packs well', 1500, `${' '.repeat(60)}x\n`.repeat(700), false],
  ['not counted', 0, 'one two three '.repeat(3000), false],
] as Json[])('a silently truncated prompt is detected: %s', async ([, read, prompt, isCut], { world }) => {
  const provider = await startProvider(world)
  const chat = converse(
    modelsIn(world, { OLLAMA_HOST: provider.url.replace('http://', '') }, { model: 'ollama/qwen3' }),
  )
  chat.messages.push(user(text(prompt)))
  provider.answers.push(counting(read))
  const explained = {
    kind: 'context_overflow',
    contextWindow: 4096,
    message: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
  }
  expect(await chat.ask()).toMatchObject(isCut ? explained : { stopReason: 'end_turn' })
})
