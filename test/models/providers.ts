// One reply (reasoning, a sentence, a call) and the usual errors, in the shapes that each provider documents.
import { EventStreamCodec } from '@smithy/core/event-streams'
import type { Json, World } from '../support/index.ts'
import { type Answer, failure, modelsIn, sse, startProvider } from './kit.ts'

export interface Contract {
  model: string
  path: string
  /** Headers that carry its key. */
  auth: Record<string, unknown>
  stream: (string | Uint8Array)[]
  /** Frames at the end without which the reply is still whole. */
  trailing?: number
  /** What it needs to have back, and no other provider may see. */
  reasoning: string
  streamError: string | Uint8Array
  overflow: Answer
  window?: number
  /** Why it would reject a history. */
  objection(body: Json): string | undefined
}

export const SENTENCE = 'Reading “a.txt” 📄 now.'
const [OPENING, REST] = [SENTENCE.slice(0, 9), SENTENCE.slice(9)]
const ARGUMENTS = ['{"pa', 'th":"a.txt"}']

export function anthropicEvents(signature: string, stop_reason = 'tool_use'): Json[] {
  const block = (index: number, content_block: object, ...deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
  const usage = { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 1 }
  return [
    { type: 'message_start', message: { id: 'msg_1', role: 'assistant', content: [], usage } },
    { type: 'ping' },
    ...block(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Hm.' },
      { type: 'signature_delta', signature },
    ),
    ...block(1, { type: 'text', text: '' }, ...[OPENING, REST].map((text) => ({ type: 'text_delta', text }))),
    ...block(
      2,
      { type: 'tool_use', id: 'toolu_1', name: 'Read', input: {} },
      ...ARGUMENTS.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ),
    { type: 'message_delta', delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 20 } },
    { type: 'message_stop' },
  ]
}

export const anthropicError = (type: string, message: string) => ({ type: 'error', error: { type, message } })
export const chatDelta = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
})

function chatStream(reasoning: object[], id = 'call_0'): string[] {
  const usage = { prompt_tokens: 100, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 60 } }
  return [
    ': keep-alive\n\n',
    ...sse(
      chatDelta({ role: 'assistant', content: null }),
      ...reasoning.map((delta) => chatDelta(delta)),
      ...[OPENING, REST].map((content) => chatDelta({ content })),
      chatDelta({ tool_calls: [{ index: 0, id, type: 'function', function: { name: 'Read', arguments: '' } }] }),
      ...ARGUMENTS.map((piece) => chatDelta({ tool_calls: [{ index: 0, function: { arguments: piece } }] })),
      chatDelta({}, 'tool_calls'),
      { choices: [], usage },
      '[DONE]',
    ),
  ]
}

const codec = new EventStreamCodec((bytes) => Buffer.from(bytes).toString(), Buffer.from)

function awsFrame(kind: 'event' | 'exception', name: string, payload: object): Uint8Array {
  const headers = {
    ':message-type': { type: 'string', value: kind },
    [`:${kind}-type`]: { type: 'string', value: name },
  }
  return codec.encode({ headers: headers as Json, body: Buffer.from(JSON.stringify(payload)) })
}

function unpaired(asked: string[], answered: string[], pattern: RegExp): string | undefined {
  if (asked.join() !== answered.join()) return `calls ${asked} do not pair with results ${answered}`
  if (new Set(asked).size < asked.length) return `ids repeat: ${asked}`
  return asked.find((id) => !pattern.test(id))
}

const pluck = (items: Json[], type: string, key: string) =>
  items.filter((item) => item.type === type).map((item) => item[key])

function anthropic(model: string, path: string, auth: Contract['auth']): Contract {
  const reasoning = `SIGNED_BY_${model}`
  return {
    ...{ model, path, auth, reasoning, window: 200_000 },
    stream: sse(...anthropicEvents(reasoning)),
    streamError: sse(anthropicError('overloaded_error', 'Overloaded')).join(''),
    overflow: failure(
      400,
      anthropicError('invalid_request_error', 'prompt is too long: 210000 tokens > 200000 maximum'),
    ),
    objection({ messages }) {
      const blocks = messages.flatMap((message: Json) => message.content)
      return unpaired(pluck(blocks, 'tool_use', 'id'), pluck(blocks, 'tool_result', 'tool_use_id'), /^[\w-]+$/)
    },
  }
}

function chat(model: string, key: string, field: string, overflow: object, window?: number): Contract {
  const reasoning = `THOUGHT_BY_${model}`
  return {
    ...{ model, reasoning, window, trailing: 2 },
    path: '/v1/chat/completions',
    auth: { authorization: `Bearer ${key}` },
    stream: chatStream([{ [field]: reasoning }]),
    streamError: sse({ error: { code: 500, message: 'The model crashed.', type: 'server_error' } }).join(''),
    overflow: failure(400, overflow),
    objection({ messages }) {
      const asked = messages.flatMap((message: Json) => message.tool_calls ?? []).map((call: Json) => call.id)
      return unpaired(
        asked,
        messages.flatMap((message: Json) => message.tool_call_id ?? []),
        /^.{1,40}$/,
      )
    },
  }
}

const TOO_LONG = "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."
const itemDone = (item: object) => ({ type: 'response.output_item.done', item })
const geminiParts = (...parts: object[]) => ({ candidates: [{ content: { role: 'model', parts } }] })
const detail = (fields: object) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] })

export const CONTRACTS: Contract[] = [
  anthropic('claude-sonnet-5-5', '/v1/messages', { 'x-api-key': 'key-anthropic' }),
  anthropic('mantle/claude-opus-5-5', '/v1/messages', { authorization: 'Bearer key-mantle' }),
  anthropic('foundry/claude-opus-5-5', '/v1/messages', { 'x-api-key': 'key-foundry' }),
  anthropic(
    'vertex/claude-opus-5-5',
    '/projects/shop/locations/europe-west1/publishers/anthropic/models/claude-opus-5-5:streamRawPredict',
    {},
  ),
  {
    ...anthropic('bedrock/claude-opus-5-5', '/model/global.anthropic.claude-opus-5-5/invoke-with-response-stream', {
      'x-amz-security-token': 'key-aws',
    }),
    stream: anthropicEvents('SIGNED_BY_bedrock/claude-opus-5-5').map((event) =>
      awsFrame('event', 'chunk', { bytes: Buffer.from(JSON.stringify(event)).toString('base64') }),
    ),
    streamError: awsFrame('exception', 'throttlingException', { message: 'Too many requests.' }),
    overflow: failure(400, { message: 'Input is too long for requested model.' }),
    window: undefined,
  },
  {
    model: 'openai/gpt-5.2',
    path: '/v1/responses',
    auth: { authorization: 'Bearer key-openai' },
    reasoning: 'ENCRYPTED_BY_OPENAI',
    stream: sse(
      { type: 'response.created', response: { id: 'resp_1', error: null } },
      { type: 'response.reasoning_summary_text.delta', delta: 'Hm.' },
      itemDone({
        type: 'reasoning',
        id: 'rs_1',
        summary: [{ type: 'summary_text', text: 'Hm.' }],
        encrypted_content: 'ENCRYPTED_BY_OPENAI',
      }),
      ...[OPENING, REST].map((delta) => ({ type: 'response.output_text.delta', delta })),
      itemDone({
        type: 'message',
        id: 'msg_1',
        phase: 'commentary',
        content: [{ type: 'output_text', text: SENTENCE }],
      }),
      ...ARGUMENTS.map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
      itemDone({ type: 'function_call', id: 'fc_1', call_id: 'call_0', name: 'Read', arguments: ARGUMENTS.join('') }),
      {
        type: 'response.completed',
        response: { usage: { input_tokens: 100, output_tokens: 20, input_tokens_details: { cached_tokens: 60 } } },
      },
    ),
    streamError: sse({
      type: 'response.failed',
      response: { error: { code: 'server_error', message: 'Sorry.' } },
    }).join(''),
    overflow: {
      chunks: sse({
        type: 'error',
        code: 'context_length_exceeded',
        message: 'Your input exceeds the context window of this model.',
      }),
    },
    objection: ({ input }) =>
      unpaired(pluck(input, 'function_call', 'call_id'), pluck(input, 'function_call_output', 'call_id'), /^.{1,64}$/),
  },
  {
    model: 'gemini/gemini-3.5-flash',
    path: '/v1beta/models/gemini-3.5-flash:streamGenerateContent?alt=sse',
    auth: { 'x-goog-api-key': 'key-gemini' },
    reasoning: 'SIGNED_BY_GEMINI',
    stream: sse(
      geminiParts({ text: 'Hm.', thought: true }),
      ...[OPENING, REST].map((text) => geminiParts({ text })),
      geminiParts({ functionCall: { name: 'Read', args: { path: 'a.txt' } }, thoughtSignature: 'SIGNED_BY_GEMINI' }),
      {
        candidates: [{ content: { parts: [{ text: '' }] }, finishReason: 'STOP' }],
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 60,
          candidatesTokenCount: 15,
          thoughtsTokenCount: 5,
        },
      },
    ),
    streamError: sse({ error: { code: 503, message: 'The model is overloaded.', status: 'UNAVAILABLE' } }).join(''),
    overflow: failure(400, {
      error: {
        code: 400,
        message: 'The input token count (1100000) exceeds the maximum number of tokens allowed (1048576).',
      },
    }),
    window: 1_048_576,
    objection({ contents }) {
      const parts = contents.flatMap((content: Json) => content.parts)
      if (parts.some((part: Json) => part.functionCall && !part.thoughtSignature)) return 'a call has no signature'
      const ids = (key: string) => parts.flatMap((part: Json) => (part[key] ? `${part[key].name}:${part[key].id}` : []))
      return unpaired(ids('functionCall'), ids('functionResponse'), /^Read:/)
    },
  },
  {
    ...chat(
      'openrouter/anthropic/claude-sonnet-5.5',
      'key-openrouter',
      '',
      { error: { code: 400, message: TOO_LONG } },
      8192,
    ),
    reasoning: 'SIGNED_BY_OPENROUTER',
    stream: chatStream(
      [
        { reasoning: 'H', ...detail({ text: 'H' }) },
        { reasoning: 'm.', ...detail({ text: 'm.' }) },
        detail({ signature: 'SIGNED_BY_OPENROUTER' }),
      ],
      'functions.Read:0',
    ),
    streamError: sse({ error: { code: 502, message: 'Provider disconnected' }, ...chatDelta({}, 'error') }).join(''),
  },
  chat('ollama/qwen3', 'key-ollama', 'reasoning', {
    error: { message: 'the input length exceeds the context length' },
  }),
  chat(
    'llamacpp/any',
    'key-llamacpp',
    'reasoning_content',
    {
      error: {
        code: 400,
        type: 'exceed_context_size_error',
        message: 'request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it',
        n_ctx: 4096,
      },
    },
    4096,
  ),
  chat('vllm/Qwen/Qwen3-8B', 'key-vllm', 'reasoning', { object: 'error', message: TOO_LONG, code: 400 }, 8192),
  chat(
    'lmstudio/qwen3',
    'key-lmstudio',
    'reasoning_content',
    {
      error:
        'Trying to keep the first 5000 tokens when context overflows. However, the model is loaded with context length of only 4096 tokens.',
    },
    4096,
  ),
  chat(
    'office/big',
    'key-office',
    'reasoning_content',
    { error: { code: 'context_length_exceeded', message: TOO_LONG } },
    8192,
  ),
]

/** Every provider at one loopback address, each with a key of its own. No cloud library looks for credentials. */
export async function everyProvider(world: World, extraEnv = {}, pages = {}) {
  const provider = await startProvider(world, pages)
  const { url } = provider
  const providers = {
    openai: { api: 'responses' },
    mantle: { keyVariable: 'MANTLE_TOKEN' },
    office: { baseUrl: `${url}/v1`, keyVariable: 'OFFICE_API_KEY' },
  }
  world.home({ '.reins/settings.json': { providers } })
  const compatible = ['OPENAI', 'OPENROUTER', 'OLLAMA', 'LLAMACPP', 'VLLM', 'LMSTUDIO']
  const rooted = [
    'ANTHROPIC',
    'ANTHROPIC_BEDROCK',
    'ANTHROPIC_BEDROCK_MANTLE',
    'ANTHROPIC_VERTEX',
    'ANTHROPIC_FOUNDRY',
    'GOOGLE_GEMINI',
  ]
  const env = {
    ...Object.fromEntries(compatible.map((name) => [`${name}_BASE_URL`, `${url}/v1`])),
    ...Object.fromEntries(rooted.map((name) => [`${name}_BASE_URL`, url])),
    ...Object.fromEntries(
      [...compatible, 'ANTHROPIC', 'GEMINI', 'OFFICE'].map((name) => [`${name}_API_KEY`, `key-${name.toLowerCase()}`]),
    ),
    ANTHROPIC_FOUNDRY_API_KEY: 'key-foundry',
    MANTLE_TOKEN: 'key-mantle',
    AWS_REGION: 'eu-west-1',
    AWS_ACCESS_KEY_ID: 'AKIDEXAMPLE',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_SESSION_TOKEN: 'key-aws',
    CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
    ANTHROPIC_VERTEX_PROJECT_ID: 'shop',
    CLOUD_ML_REGION: 'europe-west1',
    ...extraEnv,
  }
  return { provider, env, models: modelsIn(world, env) }
}

export const contractOf = (prefix: string) => CONTRACTS.find(({ model }) => model.startsWith(prefix)) as Contract
export const answerOf = (prefix: string): Answer => ({ chunks: contractOf(prefix).stream })
