import fc from 'fast-check'
import { describe } from 'vitest'
import { expect, type Json, test } from '../support/index.ts'
import { type Answer, converse, failure, IMAGE, user } from './kit.ts'
import { CONTRACTS, everyProvider, SENTENCE } from './providers.ts'

const CONTENT = [
  { type: 'text', text: SENTENCE },
  { type: 'tool_use', id: expect.stringMatching(/^[\w-]+$/), name: 'Read', input: { path: 'a.txt' } },
]
const visible = (reply: Json) => reply.content?.filter(({ type }: Json) => !type.endsWith('thinking')) ?? reply

describe.for(CONTRACTS)('$model', (contract) => {
  const { model, stream } = contract

  test('a reply is read whole, and its reasoning goes back', async ({ world }) => {
    const { provider, models } = await everyProvider(world)
    const chat = converse(models)
    provider.answers.push({ chunks: stream }, { chunks: stream })
    const reply = await chat.ask(model)
    expect([visible(reply), reply.stopReason]).toEqual([CONTENT, 'tool_use'])
    expect(reply.usage).toEqual({
      input_tokens: 40,
      cache_read_input_tokens: 60,
      cache_creation_input_tokens: 0,
      output_tokens: 20,
    })
    expect(chat.progress.map((progress: Json) => progress.event.delta?.text ?? '').join('')).toBe(SENTENCE)

    chat.messages.push(user(IMAGE))
    await chat.ask(model)
    expect(provider.requests[1].text).toMention(
      contract.reasoning,
      'Be brief.',
      'Reads a file.',
      'FILE_TEXT',
      'UElYRUxT',
    )
    expect(provider.connections).toBe(1)
  })

  test('it gets its own key and no other', async ({ world }) => {
    const { provider, models } = await everyProvider(world)
    provider.answers.push({ chunks: stream })
    await converse(models).ask(model)
    expect(provider.requests).toMatchObject([{ url: contract.path, headers: contract.auth }])
    const keysIn = (value: unknown) => JSON.stringify(value).match(/key-[a-z]+/g) ?? []
    expect(keysIn(provider.requests)).toEqual(keysIn(contract.auth))
  })

  test('errors are told apart', async ({ world }) => {
    const { provider, models } = await everyProvider(world, { CLAUDE_CODE_MAX_RETRIES: '1' })
    const chat = converse(models)
    const error = (status: number) => failure(status, { error: { message: 'No.' } })
    provider.answers.push(contract.overflow, error(401), error(402), error(404), error(429), error(429))
    expect(await chat.ask(model)).toMatchObject({ kind: 'context_overflow', contextWindow: contract.window })
    for (const kind of ['authentication_failed', 'billing_error', 'model_not_found', 'rate_limit']) {
      expect(await chat.ask(model)).toMatchObject({ kind })
    }
    expect(provider.requests).toHaveLength(6)
  })

  test('any fault at any point of a stream is a failure worth retrying, never a partial reply', async ({ world }) => {
    const { provider, models } = await everyProvider(world, { CLAUDE_CODE_MAX_RETRIES: '0' })
    for (let at = 0; at < stream.length - (contract.trailing ?? 0); at++) {
      const sent = stream.slice(0, at)
      const half = Buffer.from(stream[at]).subarray(0, stream[at].length >> 1)
      const faults: Answer[] = [
        { chunks: sent, ending: 'cut' },
        { chunks: sent },
        { chunks: [...sent, half] },
        { chunks: [...sent, contract.streamError, ...stream.slice(at)] },
        { chunks: [...sent, 'data: {"torn\n\n', ...stream.slice(at)] },
      ]
      for (const fault of faults) {
        provider.answers.push(fault)
        const outcome = await converse(models).ask(model)
        expect(outcome, `after ${at} frames`).toMatchObject({
          kind: expect.stringMatching(/server_error|overloaded|rate_limit/),
        })
      }
    }
  })

  test('silence at any point times out', async ({ world }) => {
    const { provider, models } = await everyProvider(world, { CLAUDE_CODE_MAX_RETRIES: '0', API_TIMEOUT_MS: '50' })
    const points = Array.from({ length: stream.length - (contract.trailing ?? 0) }, (_, at) => at)
    provider.answers.push(...points.map((at): Answer => ({ chunks: stream.slice(0, at), ending: 'stall' })))
    const outcomes = await Promise.all(points.map(() => converse(models).ask(model)))
    for (const outcome of outcomes) expect(outcome.message).toMention('timed out')
  })

  test('the reply does not depend on where the bytes are split', async ({ world }) => {
    const { provider, models } = await everyProvider(world)
    const bytes = Buffer.concat(stream.map((frame) => Buffer.from(frame)))
    const property = fc.asyncProperty(
      fc.array(fc.nat(bytes.length), { minLength: 30, maxLength: 60 }),
      async (cuts) => {
        const ends = [...cuts.toSorted((a, b) => a - b), bytes.length]
        provider.answers.push({ chunks: ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end)) })
        expect(visible(await converse(models).ask(model))).toEqual(CONTENT)
      },
    )
    await fc.assert(property, { seed: 7, numRuns: 8 })
  })

  test('a task can move to any other provider and back', async ({ world }) => {
    const { provider, models } = await everyProvider(world)
    for (const other of CONTRACTS.filter((candidate) => candidate !== contract)) {
      const chat = converse(models)
      for (const speaker of [contract, other, contract, other]) {
        provider.answers.push({ chunks: speaker.stream })
        expect(visible(await chat.ask(speaker.model))).toEqual(CONTENT)
        const { body, text } = provider.requests.at(-1) as Json
        expect(speaker.objection(body), `${model} and ${other.model}`).toBeUndefined()
        expect(text).not.toMention((speaker === contract ? other : contract).reasoning)
      }
    }
  })
})
