import fc from 'fast-check'
import { expect, test } from 'vitest'
import { schemaFaults } from '../../src/base/schema.ts'
import { adaptSchema } from '../../src/extensions/mcp/client/input-schema.ts'
import { adaptNames } from '../../src/extensions/mcp/names.ts'
import { safeName } from '../../src/setup/rules/tool-names.ts'

const SEED = { seed: 7, numRuns: 500 }
const key = fc.oneof(fc.constantFrom('a', 'b', '$top', 'x y', 'type'), fc.string({ maxLength: 80 }))
const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.jsonValue({ maxDepth: 0 }),
    fc.record(
      {
        type: fc.constantFrom('object', 'array', 'string', 'int', ['string', 'null']),
        properties: fc.dictionary(key, tie('schema'), { maxKeys: 3 }),
        $defs: fc.record({ a: tie('schema') }),
        $ref: fc.constantFrom('#', '#/$defs/a', '#/properties/a', '#/gone', 'other.json', 7),
        items: fc.oneof(tie('schema'), fc.array(tie('schema'), { maxLength: 2 })),
        anyOf: fc.array(tie('schema'), { maxLength: 2 }),
        required: fc.oneof(fc.boolean(), fc.array(key, { maxLength: 2 })),
        pattern: fc.constantFrom('^a', '(?P<a>b)', '['),
        exclusiveMinimum: fc.constantFrom(true, 1),
      },
      { requiredKeys: [] },
    ),
  ),
}))

test('any schema becomes one plain object with portable keys, or is refused for not being an object', () => {
  fc.assert(
    fc.property(schema, (original) => {
      let adapted
      try {
        adapted = adaptSchema(original).inputSchema
      } catch (error) {
        return expect(String(error)).toContain('does not describe an object') && true
      }
      expect(adapted).toMatchObject({ type: 'object' })
      expect(Object.keys(adapted)).not.toEqual(expect.arrayContaining([expect.stringMatching(/Of$|^\$ref$/)]))
      for (const name of Object.keys(adapted.properties as object)) expect(name).toMatch(/^[\w.-]{1,64}$/)
      expect(JSON.stringify(adapted)).not.toMatch(/"\$ref":(?!"#\/\$defs\/a")|"required":(true|false)|"int"|\?P</)
      return true
    }),
    SEED,
  )
})

test('a sound schema is left as it is', () => {
  const sound = {
    type: 'object',
    properties: { id: { type: 'integer', minimum: 1 }, tree: { $ref: '#/$defs/Node' } },
    $defs: { Node: { type: 'object', properties: { next: { $ref: '#/$defs/Node' } } } },
    required: ['id'],
    additionalProperties: false,
  }
  expect(adaptSchema(sound)).toEqual({ inputSchema: sound, originalKeys: {} })
})

test('alternatives at the top are pooled, so that the input of each still fits', () => {
  const shape = (kind: string, field: string) => ({
    properties: { kind: { const: kind }, [field]: { type: 'string' } },
    required: ['kind', field],
    additionalProperties: false,
  })
  const { inputSchema, note } = adaptSchema({ oneOf: [shape('file', 'path'), shape('page', 'url')] })
  expect(schemaFaults(inputSchema, { kind: 'file', path: 'p' })).toEqual([])
  expect(schemaFaults(inputSchema, { kind: 'page', url: 'u' })).toEqual([])
  expect(note).toContain('kind and path; or kind and url')
})

test('adapted names are distinct, and an acceptable name is never taken from its owner', () => {
  const name = fc.string({ unit: fc.constantFrom('a', '_', '.', ' ', '2'), minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(fc.uniqueArray(name), (names) => {
      const adapted = adaptNames(names, safeName)
      expect(new Set(adapted.values()).size).toBe(names.length)
      for (const each of names.filter((word) => safeName(word) === word)) expect(adapted.get(each)).toBe(each)
    }),
    SEED,
  )
})
