// The other tests are only as strict as the scripted model, and only as truthful as the terminal.
import { describe } from 'vitest'
import { bash, cut, expect, httpError, say, test, think, together } from './index.ts'
import { Terminal } from './terminal.ts'

const user = (content) => ({ role: 'user', content })
const assistant = (content) => ({ role: 'assistant', content })
const marked = (text, ttl = '5m') => ({ type: 'text', text, cache_control: { type: 'ephemeral', ttl } })
const toolUse = { type: 'tool_use', id: 'a', name: 'Bash', input: {} }
const toolResult = { type: 'tool_result', tool_use_id: 'a', content: 'out' }

function post(model, fields = {}, path = '/v1/messages') {
  const body = JSON.stringify({ model: 'm', max_tokens: 10, messages: [user('hi')], ...fields })
  return fetch(model.url + path, { method: 'POST', body })
}

describe('the scripted model', () => {
  test.for([
    ['do not pair up', { messages: [user('hi'), assistant([toolUse]), user('next')] }],
    ['must come first', { messages: [user('hi'), assistant([toolUse]), user([marked('x'), toolResult])] }],
    ['blank text', { messages: [user(' \n')] }],
    ['lone surrogate', { messages: [user('\ud83d')] }],
    ['prefill', { messages: [user('hi'), assistant('{')] }],
    ['maximum of 4', { messages: [user([...'abcde'].map((text) => marked(text)))] }],
    ['1h cache_control', { messages: [user([marked('a'), marked('b', '1h')])] }],
    ['does not match', { tools: [{ name: 'a.b' }] }],
    ['must be unique', { tools: [{ name: 'a' }, { name: 'a' }] }],
    ['signature', { messages: [user('hi'), assistant([{ type: 'thinking', signature: 'x' }]), user('on')] }],
  ])('rejects a request: %s', async ([reason, fields], { world }) => {
    const model = await world.serve()
    expect((await post(model, fields)).status).toBe(400)
    expect(() => model.verify()).toThrow(reason)
  })

  test('binds thinking to its prefix, whatever the cache markers and the server', async ({ world }) => {
    const signer = await world.serve([together(think('hmm'), say('so'))])
    const { content } = await (await post(signer, { system: 'rules' })).json()
    const model = await world.serve()
    const replay = (opening, fields) =>
      post(model, { system: [marked('rules')], messages: [user(opening), assistant(content), user('on')], ...fields })
    expect((await replay([marked('hi')])).status).toBe(200)
    for (const change of [['edited'], ['hi', { system: 'other' }], ['hi', { tools: [{ name: 'New' }] }]]) {
      await replay(...change)
      expect(() => model.verify()).toThrow('bound to a different conversation')
    }
  })

  test('says "done" once past the script, and objects to a further request', async ({ world }) => {
    const model = await world.serve()
    expect(await (await post(model)).text()).toMention('done')
    await post(model)
    expect(() => model.verify()).toThrow('Unscripted request')
  })

  test('plays HTTP errors and cut streams', async ({ world }) => {
    const model = await world.serve([httpError(429, { headers: { 'retry-after': '7' } }), cut(bash('ls'))])
    expect((await post(model)).headers.get('retry-after')).toBe('7')
    await expect((await post(model, { stream: true })).text()).rejects.toThrow()
    expect(model.results).toEqual([])
  })

  test.for([
    ['/v1/chat/completions', '"finish_reason":"length"'],
    ['/v1/responses', 'max_output_tokens'],
  ])('translates the stop reason for %s', async ([path, expected], { world }) => {
    const model = await world.serve([{ ...say('half'), stopReason: 'max_tokens' }])
    expect(await (await post(model, { stream: true, input: 'hi' }, path)).text()).toMention('half', expected)
  })
})

test('the terminal types, resizes, scrolls and reports the exit', async ({ world }) => {
  world.cli = ['bash', '--norc']
  const terminal = new Terminal(world, [], { env: { PS1: 'ready> ' }, rows: 5 })
  await terminal.waitFor('ready>')
  await terminal.submit('seq 101 110')
  expect(await terminal.waitFor('110\nready>')).toBe('107\n108\n109\n110\nready>')
  expect(terminal.scrollback).toMention('101\n102')
  terminal.resize(60, 8)
  terminal.type('discarded')
  terminal.press('ctrl+u')
  await terminal.submit('stty size; exit 3')
  expect(await terminal.exited).toBe(3)
  expect(terminal.screen).toMention('8 60')
  await expect(terminal.waitFor('never')).rejects.toThrow('exited with 3')
})
