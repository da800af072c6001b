import fc from 'fast-check'
import { dump, load as loadYaml } from 'js-yaml'
import { parseFrontmatter } from '../../src/setup/reading/frontmatter.ts'
import { parseToolPatterns } from '../../src/setup/rules/grammar.ts'
import { SETTINGS_SCHEMA } from '../../src/setup/settings/schema.ts'
import { setJsonValue } from '../../src/store/json-edit.ts'
import { parseJsonc } from '../../src/store/json-syntax.ts'
import { expect, markdown, test } from '../support/index.ts'
import { load } from './load.ts'

const SEEDED = { seed: 7, numRuns: 300 }
const key = fc.stringMatching(/^k[a-z]{0,3}$/)
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 })
const fieldsOf = (block: string) => parseFrontmatter(`---\n${block}---\nbody`, 'f.md', []).fields

test('frontmatter that is valid YAML means what YAML says', () => {
  const line = textOf(...'ab :#"\'[],-1\\\t', 'true', 'null', 'True')
  fc.assert(
    fc.property(line, (value) => {
      const block = `key: ${value}\n`
      let expected: unknown
      try {
        expected = loadYaml(block)
      } catch {
        expected = { key: expect.anything() }
      }
      expect(fieldsOf(block)).toEqual(expected)
    }),
    { ...SEEDED, numRuns: 3000 },
  )
})

test('fields survive any line ends, a byte order mark and a broken neighbour', () => {
  const value = fc.oneof(fc.string(), fc.boolean(), fc.array(fc.string()), fc.dictionary(key, fc.nat()))
  fc.assert(
    fc.property(fc.dictionary(key, value, { minKeys: 1, noNullPrototype: true }), (fields) => {
      const text = `\uFEFF---\nbad: a: b\n${dump(fields)}---\nbody`.replaceAll('\n', '\r\n')
      expect(parseFrontmatter(text, 'f.md', [])).toMatchObject({ fields: { ...fields, bad: 'a: b' }, body: 'body' })
    }),
    SEEDED,
  )
})

test('a list of rules splits back into its rules', () => {
  const specifier = textOf(...'a *,:"', '(x)').filter(Boolean)
  const rule = fc.record({
    tool: fc.constantFrom('Bash', 'Read', 'mcp__a__b'),
    specifier: fc.option(specifier.map((text) => text.trim()).filter(Boolean), { nil: undefined }),
  })
  fc.assert(
    fc.property(fc.array(rule), fc.constantFrom(',', ' ', ', ', '\n'), (rules, separator) => {
      const texts = rules.map(({ tool, specifier }) => (specifier ? `${tool}(${specifier})` : tool))
      expect(parseToolPatterns(texts.join(separator))).toEqual(rules.map((each, at) => ({ ...each, text: texts[at] })))
    }),
    SEEDED,
  )
})

test('an edit of JSON changes one value and keeps every comment', () => {
  const document = fc.dictionary(key, fc.array(fc.nat(), { maxLength: 3 }), { minKeys: 1, noNullPrototype: true })
  const layouts = fc.constantFrom<(value: object) => string>(
    (value) => JSON.stringify(value),
    (value) => JSON.stringify(value, null, 2).replaceAll('\n', ' // note\r\n'),
    (value) => JSON.stringify(value, null, '\t').replace(/(\d|\])\n/g, '$1, /* note */\n'),
  )
  fc.assert(
    fc.property(
      document,
      layouts,
      fc.nat(),
      fc.constantFrom('append', 'drop', 'add'),
      (value, layOut, pick, action) => {
        const text = layOut(value)
        const name = Object.keys(value)[pick % Object.keys(value).length]
        const index = pick % (value[name].length || 1)
        const [edited, expected] = {
          append: () => [setJsonValue(text, [name, -1], 7), { [name]: [...value[name], 7] }],
          drop: () => [setJsonValue(text, [name, index], undefined), { [name]: value[name].toSpliced(index, 1) }],
          add: () => [setJsonValue(text, ['new', 'inner'], 'x'), { new: { inner: 'x' } }],
        }[action]() as [string, object]
        expect(parseJsonc(edited)).toEqual({ value: { ...value, ...expected } })
        expect(edited.split('note').length).toBe(text.split('note').length)
      },
    ),
    SEEDED,
  )
})

test('no shape of configuration makes the loader throw, or lose the guard beside it', async ({ world }) => {
  const names = [
    ...Object.keys(SETTINGS_SCHEMA.properties),
    ...'hooks env allowTools allow PreToolUse matcher type command args url if mcpServers tools __proto__ toString'.split(
      ' ',
    ),
  ]
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(null, true, 0, '', 'command', 'http', '(', 'constructor'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...names), tie('value'), { maxKeys: 4 }),
    ),
  }))
  const shape = fc.dictionary(fc.constantFrom(...names), value, { minKeys: 8, maxKeys: 20 })
  await fc.assert(
    fc.asyncProperty(shape, async (fields) => {
      const frontmatter = Object.fromEntries(Object.entries(fields).map(([name, each]) => [name, JSON.stringify(each)]))
      world.files({
        '.claude/settings.json': {
          ...fields,
          hooks: { Stop: [fields, { hooks: [fields] }] },
          permissions: { deny: ['Bash', fields] },
        },
        '.mcp.json': { mcpServers: fields },
        '.claude/agents/a.md': markdown({ name: 'a', description: 'd', ...frontmatter }, 'body'),
        '.claude/commands/c.md': markdown(frontmatter, 'body'),
      })
      expect((await load(world, { settings: fields })).rules).toContainEqual(expect.objectContaining({ tool: 'Bash' }))
    }),
    { ...SEEDED, numRuns: 150 },
  )
})
