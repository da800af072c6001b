// Input nested far deeper than a stack allows. It works, or it is refused by name, and a guard beside it holds.
import { randomUUID } from 'node:crypto'
import { projectName } from '../engine/transcripts.ts'
import { ALLOW, configure, httpServer, use } from '../mcp/support/servers.ts'
import { bash, call, expect, hook, hooks, markdown, read, say, test, type World, write } from '../support/index.ts'

const DEPTH = 50_000
const nested = (open: string, core: string, close: string) => open.repeat(DEPTH) + core + close.repeat(DEPTH)
const DEEP = nested('{"b":0,"a":[0,', '1', ']}')

async function survive(world: World, ...task: Parameters<World['run']>) {
  const run = await world.run(...task)
  expect(run.stdout + run.stderr + run.last).not.toMention('call stack', 'RangeError')
  return run
}

test.for([
  ['.claude/settings.json', `{"permissions":{"deny":["Write"]},"other":${DEEP}}`],
  ['.claude/settings.json', `// A comment\n{"permissions":{"deny":["Write"]},"hooks":${DEEP}}`],
  ['.mcp.json', `{"mcpServers":{"s":{"command":"true","env":${DEEP}}}}`],
])('deep JSON in %s is named', async ([file, text], { world }) => {
  world.files({ [file]: text })
  const run = await survive(world)
  expect(run.stderr).toMention(file, 'nested')
})

test("deep JSON in a tool's input costs only that call, and the conversation resumes", async ({ world }) => {
  const run = await survive(world, [call('Bash', `{"command":"touch made","other":${DEEP}}`)], { allow: 'Bash' })
  expect([run.code, run.results[0]?.error, world.exists('made')]).toEqual([0, true, false])
  expect((await survive(world, [], { args: ['--continue'] })).code).toBe(0)
})

test.for([
  `"permissionDecision":"deny","other":${DEEP}`,
  `"permissionDecision":"allow","updatedInput":{"file_path":"made","content":"x","other":${DEEP}}`,
])("deep JSON in a guard's output lets no call past the other hooks (%#)", async (fields, { world }) => {
  world.files({ 'output.json': `{"hookSpecificOutput":{"hookEventName":"PreToolUse",${fields}}}` })
  world.settings(hooks(hook('PreToolUse', 'Write', 'cat output.json'), hook('PostToolUse', 'Write', 'rm made')))
  const run = await survive(world, [write('made')], { allow: 'Write' })
  expect([run.code, world.exists('made')]).toEqual([0, false])
})

test('deep JSON in a transcript costs only its line', async ({ world }) => {
  const id = randomUUID()
  const entry = (uuid: number, role: string, content: string) =>
    `{"type":"${role}","uuid":"${uuid}","parentUuid":${uuid ? `"${uuid - 1}"` : null},"message":{"id":"${uuid}","role":"${role}","content":${content}}}\n`
  const lines = [
    entry(0, 'user', '"FIRST"'),
    entry(1, 'assistant', `[{"type":"tool_use","id":"t","name":"Bash","input":${DEEP}}]`),
    entry(2, 'user', '[{"type":"tool_result","tool_use_id":"t","content":"result"}]'),
    entry(3, 'assistant', '"LAST"'),
  ]
  world.home({ [`.reins/projects/${projectName(world)}/${id}.jsonl`]: lines.join('') })
  expect((await survive(world, [], { args: ['--resume', id] })).first).toMention('FIRST', 'LAST')
})

test("deep JSON in an MCP server's schema or result costs only that tool or call", async ({ world }) => {
  const schema = `{"type":"object","properties":{"a":{"default":${DEEP}}}}`
  const { entry } = await httpServer(world, ({ message: { id, method, params } }, response) => {
    const answer = (result: string) =>
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(`{"jsonrpc":"2.0","id":${id},"result":${result}}`)
    if (method === 'tools/list')
      return answer(`{"tools":[{"name":"odd","inputSchema":${schema}},{"name":"deep"},{"name":"echo"}]}`)
    return params?.name === 'deep' && answer(`{"content":[],"structuredContent":${DEEP}}`)
  })
  configure(world, { s: entry })
  const run = await survive(world, [use('deep'), use('echo')], ALLOW)
  expect(run.results.map((result) => result?.text)).toEqual([expect.stringContaining('nested'), 'echo {}'])
  expect(run.stderr).toMention('odd', 'nested')
})

test('a deep notebook is refused', async ({ world }) => {
  world.files({ 'a.ipynb': `{"nbformat":4,"metadata":${DEEP},"cells":[{"id":"a","cell_type":"code","source":[]}]}` })
  const run = await survive(world, [read('a.ipynb')])
  expect(run.results[0]?.text).toMention('a.ipynb', 'nested')
})

test.for([
  ['brackets', nested('[', '1', ']')],
  ['dashes', `\n  ${'- '.repeat(DEPTH)}1`],
])('YAML nested by %s is named, and costs no other skill', async ([, deep], { world }) => {
  world.files({
    '.claude/skills/deep/SKILL.md': markdown({ description: 'd', hooks: deep }, 'body'),
    '.claude/skills/plain/SKILL.md': markdown({ description: 'PLAIN_SKILL' }, 'body'),
  })
  const run = await survive(world)
  expect(run.first).toMention('PLAIN_SKILL')
  expect(run.stderr).toMention('deep/SKILL.md')
})

test('imports that go on and on, loop or multiply stop at four files, and deep Markdown loads', async ({ world }) => {
  const file = (i: number) => [`${i}.md`, `LEVEL_${i}_ @CLAUDE.md ${`@${i + 1}.md `.repeat(100)}`]
  world.files(Object.fromEntries(Array.from({ length: 200 }, (_, i) => file(i + 1))))
  world.files({ 'CLAUDE.md': `@1.md\n\n${'> '.repeat(DEPTH)}QUOTED\n\n${nested('[', 'x', ']')}` })
  const run = await survive(world)
  expect(run.first.match(/LEVEL_\d+_|QUOTED/g)?.sort()).toEqual([
    'LEVEL_1_',
    'LEVEL_2_',
    'LEVEL_3_',
    'LEVEL_4_',
    'QUOTED',
  ])
})

test('a deep shell command is denied, and does not run', async ({ world }) => {
  const shapes = [
    ['$(', ')'],
    ['( ', ' )'],
    ['{ ', '; }'],
    ['"${a:-', '}"'],
    ['if :; then ', '; fi'],
    ['eval ', ''],
  ]
  world.settings({ permissions: { allow: ['Bash'], deny: ['Bash(touch *)'] } })
  const script = shapes.map(([open, close]) => bash(nested(open, 'touch made', close)))
  const run = await survive(world, [...script, say('end')], { args: ['--model', 'sonnet[1m]'] })
  expect([world.exists('made'), ...run.results.map((result) => result?.error)]).toEqual([
    false,
    ...shapes.map(() => true),
  ])
})
