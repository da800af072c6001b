import { expect, test, type World } from '../support/index.ts'
import { projectName } from './transcripts.ts'

const ID = '11111111-2222-4333-8444-555555555555'
const user = (uuid, parentUuid, content) => ({ type: 'user', uuid, parentUuid, message: { role: 'user', content } })
const reply = (uuid, parentUuid, id, block) => ({
  type: 'assistant',
  uuid,
  parentUuid,
  message: { id, model: 'claude-haiku-4-5', role: 'assistant', content: [block] },
})
const use = (id) => ({ type: 'tool_use', id, name: 'Bash', input: { command: 'ls' } })
const result = (id, content) => [{ type: 'tool_result', tool_use_id: id, content }]
const text = (text) => ({ type: 'text', text })

function resume(world: World, entries: object[]) {
  world.home({
    [`.claude/projects/${projectName(world)}/${ID}.jsonl`]: entries
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(''),
  })
  return world.run([], { args: ['--continue'] })
}

test("Claude Code's calls that finished out of order, its mentions and its model all come back", async ({ world }) => {
  const attachment = { type: 'file', filename: 'a.txt', content: { type: 'text', file: { content: 'M_MENTION' } } }
  const run = await resume(world, [
    user('u', null, 'M_PROMPT'),
    { type: 'attachment', uuid: 'm', parentUuid: 'u', attachment },
    reply('a1', 'm', 'msg_1', use('t1')),
    reply('a2', 'a1', 'msg_1', use('t2')),
    user('r2', 'a2', result('t2', 'M_TWO')),
    user('r1', 'a1', result('t1', 'M_ONE')),
    reply('a3', 'r1', 'msg_2', text('M_ANSWER')),
  ])
  expect(run.first.match(/M_[A-Z]+/g)).toEqual(['M_PROMPT', 'M_MENTION', 'M_ONE', 'M_TWO', 'M_ANSWER'])
  expect(run.requests[0].body.model).toBe('claude-haiku-4-5')
})

test('what its compaction kept follows the summary', async ({ world }) => {
  const compactMetadata = { preservedMessages: { anchorUuid: 's', uuids: ['a1', 'r1'] } }
  const run = await resume(world, [
    user('u', null, 'M_DROPPED'),
    reply('a1', 'u', 'msg_1', use('t1')),
    user('r1', 'a1', result('t1', 'M_KEPT')),
    { type: 'system', subtype: 'compact_boundary', uuid: 'b', parentUuid: null, compactMetadata },
    { ...user('s', 'b', 'M_SUMMARY'), isCompactSummary: true },
    reply('a2', 's', 'msg_2', text('M_ANSWER')),
  ])
  expect(run.first.match(/M_[A-Z]+/g)).toEqual(['M_SUMMARY', 'M_KEPT', 'M_ANSWER'])
})

test('where it has gone on since we took our copy, --continue follows it', async ({ world }) => {
  const start = [user('u', null, 'one'), reply('a', 'u', 'msg_1', text('two'))]
  await resume(world, start)
  expect((await resume(world, [...start, user('v', 'a', 'THEIR_LATEST')])).first).toMention('THEIR_LATEST')
})

const boundary = (extra = {}) => ({
  type: 'system',
  subtype: 'compact_boundary',
  uuid: 'b',
  parentUuid: null,
  ...extra,
})
const summary = { ...user('s', 'b', 'M_SUMMARY'), isCompactSummary: true }
const longPast = [
  user('u', null, 'M_OLD'),
  { ...reply('a', 'u', 'msg_1', text('M_EARLY')), costUSD: 2 },
  user('bulk', 'a', 'é'.repeat(1_500_000)),
  { ...reply('c', 'bulk', 'msg_2', text('M_LATE')), costUSD: 1 },
]

test.for([
  ['the summary', [boundary({ spentUsd: 7 }), summary], ['M_SUMMARY'], 7],
  ['the cost, where the compaction did not record it', [boundary(), summary], ['M_SUMMARY'], 3],
  [
    'messages kept from long before',
    [boundary({ spentUsd: 7, compactMetadata: { preservedMessages: { anchorUuid: 's', uuids: ['a'] } } }), summary],
    ['M_SUMMARY', 'M_EARLY'],
    7,
  ],
  [
    'a branch from before the compaction',
    [boundary({ spentUsd: 7 }), summary, user('v', 'a', 'M_BRANCH')],
    ['M_OLD', 'M_EARLY', 'M_BRANCH'],
    7,
  ],
  [
    'all of it, where a tool call only looks like a compaction',
    [reply('d', 'a', 'msg_3', { ...use('t'), input: boundary() })],
    ['M_OLD', 'M_EARLY'],
    3,
  ],
])('a long, compacted conversation comes back with %s', async ([, latest, marks, cost], { world }) => {
  const run = await resume(world, [...longPast, ...latest])
  expect(run.first.match(/M_[A-Z]+/g)).toEqual(marks)
  expect(run.result.total_cost_usd).toBeCloseTo(cost, 1)
})
