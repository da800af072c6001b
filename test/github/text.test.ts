import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import { triggerOf } from '../../src/frontends/github/event.ts'
import { DEFAULTS, splitArguments } from '../../src/frontends/github/inputs.ts'
import { publishable, visibleText } from '../../src/frontends/github/markdown.ts'
import { event, mention } from './job.ts'

const SEED = { seed: 7, numRuns: 500 }
const publish = (text: string) => publishable(text, (same) => same)

test.for([
  [mention('@reins'), {}, 'tag'],
  [mention('Hello,\r\n@REINS: go'), {}, 'tag'],
  [mention('@reinsurance'), {}, undefined],
  [mention('<!-- @reins -->'), {}, undefined],
  [mention('<!-- reins -->\nAsk @reins again'), {}, undefined],
  [mention('a+b go'), { trigger_phrase: 'a+b' }, 'tag'],
  [event('issue_comment.deleted', { comment: { body: '@reins go' } }), {}, undefined],
  [event('issues.opened', { issue: { title: '@reins fix', body: null } }), {}, 'tag'],
  [event('issues.edited', { issue: { body: '@reins fix' } }), {}, undefined],
  [event('issues.labeled'), { label_trigger: 'BUG' }, 'tag'],
  [event('issues.labeled'), {}, undefined],
  [event('issues.assigned'), { assignee_trigger: '@Codertocat' }, 'tag'],
  [event('issues.assigned'), {}, undefined],
  [event('pull_request_review.submitted', { review: { body: '@reins fix' } }), {}, 'tag'],
  [event('pull_request.opened', { pull_request: { body: '@reins go' } }), {}, undefined],
  [event('pull_request.opened', { pull_request: { body: '@reins go' } }), { track_progress: true }, 'tag'],
  [event('pull_request.closed'), { track_progress: true, prompt: 'go' }, undefined],
  [event('pull_request.closed'), { prompt: 'go' }, 'agent'],
  [event('workflow_dispatch'), {}, undefined],
] as const)('trigger %#', ([{ name, payload }, inputs, mode]) => {
  const parts = { subject: payload.pull_request ?? payload.issue, remark: payload.comment ?? payload.review }
  expect(triggerOf({ name, payload, isPull: false, ...parts }, { ...DEFAULTS, ...inputs })?.mode).toBe(mode)
})

test('claude_args is split as a shell would, and nothing in it expands', () => {
  expect(splitArguments(`# it's a note\r\n--a "b \\"c\\" $D" \\\n'$(e)'f\\ g Bash(git:*) "" x#y`)).toEqual([
    '--a',
    'b "c" $D',
    '$(e)f g',
    'Bash(git:*)',
    '',
    'x#y',
  ])
  const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`
  const words = fc.array(fc.string({ unit: fc.constantFrom(...'a \'"\\#\n$') }))
  fc.assert(
    fc.property(words, (list) => void expect(splitArguments(list.map(quoted).join(' '))).toEqual(list)),
    SEED,
  )
})

test('the model gets what a reader sees, with code as it is', () => {
  const hidden = 'a<!-- X -->\u200Bb ![X](i.png) [l](u "X") <img alt="X" src="s">\n\n[//]: # (X)\n\n<!-- X'
  expect(visibleText(hidden)).not.toContain('X')
  const code = 'See `<!-- a -->`:\n```html\n<img alt="b"> <!-- c -->\n```'
  expect(visibleText(code)).toBe(code)
})

test('a comment keeps its code and links', () => {
  const text = 'See <https://example.com/@a>, a@b.c and `@x <T>`:\n```suggestion\n@Input() a: Array<b> = ![]\n```'
  expect(publish(text)).toBe(text)
})

test('no text makes a comment with HTML, an image or a mention', () => {
  const pieces = [
    '`',
    '```',
    '\n',
    '\n\n',
    '    ',
    '- ',
    '> ',
    '\\',
    '<div>',
    '<br>',
    '<!--',
    '![a](b)',
    '@a',
    '&#64;a',
    ' ',
  ]
  const isLive = ({ type, value = '', children = [] }) =>
    type === 'image' ||
    (type === 'html' && /<(?!br>)/.test(value)) ||
    (type === 'text' && /(?<![a-z])@a/.test(value)) ||
    children.some(isLive)
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pieces), { maxLength: 20 }),
      (parts) => !isLive(fromMarkdown(publish(parts.join('')))),
    ),
    SEED,
  )
})

test('a comment fits GitHub’s limit, also once it is escaped', () => {
  expect(publish('word '.repeat(100_000)).length).toBeLessThan(62_000)
  expect(publish('< '.repeat(25_000)).length).toBeLessThan(62_000)
})
