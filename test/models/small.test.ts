// What makes up for a weak model.
import { offerTools } from '../../src/models/local/tools.ts'
import { markdown } from '../support/config.ts'
import { bash, call, edit, expect, type Json, read, test, write } from '../support/index.ts'

const EDITS = ['--permission-mode', 'acceptEdits']
const SMALL = { env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '32768' }, args: ['--model', 'small', ...EDITS] }
const parametersOf = ({ body }: Json, tool: string) =>
  Object.keys(body.tools.find(({ name }: Json) => name === tool).input_schema.properties)

test('a small model sees fewer tools and parameters, and may still use them', async ({ world }) => {
  world.files({ 'a.txt': 'one\ntwo\n' })
  const { requests, results } = await world.run([read('a.txt', { offset: 2 })], SMALL)
  expect(requests[0].tools).toEqual(['Read', 'Write', 'Edit', 'Bash', 'Glob', 'Grep', 'WebFetch', 'WebSearch'])
  expect(parametersOf(requests[0], 'Read')).toEqual(['file_path'])
  expect(results[0].text).toBe('2\ttwo')
})

test("a small model keeps the set-up's skills and agents", async ({ world }) => {
  const file = markdown({ name: 'ship', description: 'Ships.' }, 'Ship it.')
  world.files({ '.claude/skills/ship/SKILL.md': file, '.claude/agents/ship.md': file })
  expect((await world.run([], SMALL)).requests[0].tools).toEqual(expect.arrayContaining(['Skill', 'Agent']))
})

test('only a small model gets the prompt apart from the notes', async ({ world }) => {
  const roles = ({ requests }: Json) => requests[0].body.messages.map(({ role }: Json) => role)
  const small = await world.run([], SMALL)
  expect(roles(small)).toEqual(['user', 'assistant', 'user'])
  expect(small.requests[0].body.messages[2].content).toMatchObject([{ text: 'go' }])
  expect(roles(await world.run([]))).toEqual(['user'])
})

test('a small model cannot change a file that it has not read', async ({ world }) => {
  world.files({ 'a.txt': 'kept\n' })
  const { results } = await world.run([write('a.txt', 'lost'), edit('a.txt', 'kept', 'lost')], SMALL)
  expect([...results.map(({ error }) => error), world.read('a.txt')]).toEqual([true, true, 'kept\n'])
})

test('with no sandbox, there is no parameter to leave it by', async ({ world }) => {
  const { requests } = await world.run([])
  expect(parametersOf(requests[0], 'Bash')).toEqual(['command', 'description', 'timeout', 'run_in_background'])
})

test('near misses run, and rules see them as mended', async ({ world }) => {
  world.files({ 'a.txt': 'one\n', '.env': 'SECRET\n' })
  world.settings({ permissions: { deny: ['Read(.env)'] } })
  const script = [
    call('read', { path: 'a.txt', limit: null }),
    call('Edit', { filePath: 'a.txt', old_str: 'one', newText: 'two' }),
    call('TodoWrite', { todos: '[{"content":"a","status":"pending"}]' }),
    call('read', { path: '.env' }),
  ]
  const { results } = await world.run(script, { args: EDITS })
  expect([...results.map(({ error }) => error), world.read('a.txt')]).toEqual([false, false, false, true, 'two\n'])
})

test('a near miss whose meaning is in doubt does not run', async ({ world }) => {
  world.files({ 'log.txt': 'kept\n', 'a.txt': 'a a\n' })
  const script = [
    call('Write', { path: 'log.txt', text: 'more', append: true }),
    call('Bash', { cmd: 'rm log.txt', workdir: 'build' }),
    call('Write', { path: 'docs', filename: 'log.txt', content: 'new' }),
    call('Write', { file_path: 'log.txt', content: null }),
    call('Write', { file_path: 'log.txt', content: 'more', append: true }),
    call('Bash', { command: 'rm log.txt', workdir: 'build' }),
    call('Write', { file_path: 'new.txt', content: 'new', description: 'A remark' }),
    call('Edit', { file_path: null, path: 'a.txt', oldString: 'a', newString: 'b', replaceAll: true }),
  ]
  const { results } = await world.run(script, { args: EDITS, allow: 'Bash' })
  expect(results.map(({ error }) => error)).toEqual([true, true, true, true, true, true, false, false])
  expect([world.read('log.txt'), world.read('a.txt')]).toEqual(['kept\n', 'b b\n'])
})

test('a file read by a near miss is not written over once someone has changed it between runs', async ({ world }) => {
  world.files({ 'a.txt': 'one\n' })
  await world.run([call('Read', { path: 'a.txt' })])
  world.files({ 'a.txt': 'theirs\n' })
  const { results } = await world.run([write('a.txt', 'lost')], { args: ['--continue', ...EDITS] })
  expect([results.at(-1)?.error, world.read('a.txt')]).toEqual([true, 'theirs\n'])
})

test("a small model is offered Skill once a subfolder's skills are found", async ({ world }) => {
  world.files({ 'pkg/a.txt': 'a', 'pkg/.claude/skills/ship/SKILL.md': markdown({ description: 'Ships.' }, 'Ship it.') })
  await world.run([read('pkg/a.txt')], SMALL)
  const { requests } = await world.run([], { ...SMALL, args: [...SMALL.args, '--continue'] })
  expect(requests[0].tools).toContain('Skill')
})

test('reading a folder names the files in it that may be read', async ({ world }) => {
  world.files({ 'src/a.js': '', 'src/lib/b.js': '', 'src/key.pem': '' })
  world.settings({ permissions: { deny: ['Read(*.pem)'] } })
  expect((await world.run([read('src')])).results[0].text).toMatch(/files: a\.js, lib\/$/)
})

test('a call that fails twice running is pointed out', async ({ world }) => {
  const { results } = await world.run([read('no'), read('no'), bash('true'), read('no')], { allow: 'Bash' })
  expect(results.map(({ text }) => text.includes('failed twice'))).toEqual([false, true, false, false])
})

test.for([
  ['<tool_call>\n{"name": "', undefined],
  ['<tool_call>\n<function=', { type: 'object', properties: { path: { type: 'string' } }, additionalProperties: true }],
] as Json[])('in process, calls that open with %j get the whole schema and the least grammar', ([prefix, grammar]) => {
  const wrapper = Object.create({
    settings: { functions: { call: { prefix } } },
    generateContextState: (state: Json) => state,
  })
  const parameters = { properties: { path: { type: 'string' }, pages: { type: 'string' } }, required: ['path'] }
  const functions = offerTools(wrapper, {
    messages: [],
    tools: [{ function: { name: 'Read', description: '', parameters } }],
  })
  expect(functions?.Read?.params).toEqual(grammar)
  expect(wrapper.generateContextState({}).availableFunctions.Read.params).toEqual(parameters)
})
