// What a plugin says about itself, in `plugin.json` or in its marketplace entry.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Infer, schemaFaults } from '../../base/schema.ts'
import { readJsonPart } from '../reading/json-part.ts'
import type { JsonPart, Problem } from '../types.ts'
import { splitId } from './state.ts'

const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const
const amount = { type: 'number' } as const
const paths = { type: ['string', 'array'], items: text } as const
const pathsOrInline = { type: ['string', 'array', 'object'] } as const

/** Names become folder names and prefixes, so they hold no separator. */
export const NAME_SCHEMA = { type: 'string', pattern: '^[A-Za-z0-9][A-Za-z0-9._-]*$', maxLength: 128 } as const

const option = {
  type: 'object',
  properties: {
    type: { enum: ['string', 'number', 'boolean', 'directory', 'file'] },
    title: text,
    description: text,
    sensitive: flag,
    required: flag,
    multiple: flag,
    default: {},
    min: amount,
    max: amount,
  },
} as const

const dependency = {
  type: ['string', 'object'],
  properties: { name: text, version: text, marketplace: text },
  required: ['name'],
} as const

const namedCommand = {
  type: 'object',
  properties: {
    source: text,
    content: text,
    description: text,
    argumentHint: text,
    model: text,
    allowedTools: { type: 'array', items: text },
  },
} as const

export const MANIFEST_SCHEMA = {
  type: 'object',
  properties: {
    name: NAME_SCHEMA,
    displayName: text,
    description: text,
    version: text,
    author: { type: ['object', 'string'], properties: { name: text } },
    homepage: text,
    // Often copied from package.json, where it may be an object.
    repository: { type: ['string', 'object'] },
    license: text,
    keywords: { type: 'array', items: text },
    defaultEnabled: flag,
    userConfig: { type: 'object', additionalProperties: option },
    dependencies: { type: 'array', items: dependency },
    skills: paths,
    commands: { type: ['string', 'array', 'object'], items: text, additionalProperties: namedCommand },
    agents: paths,
    outputStyles: paths,
    hooks: pathsOrInline,
    mcpServers: pathsOrInline,
    lspServers: pathsOrInline,
  },
  required: ['name'],
} as const

export type Manifest = Infer<typeof MANIFEST_SCHEMA>
export type OptionDefinition = Infer<typeof option>

export const COMPONENT_KEYS = [
  'skills',
  'commands',
  'agents',
  'outputStyles',
  'hooks',
  'mcpServers',
  'lspServers',
] as const
export type ComponentKey = (typeof COMPONENT_KEYS)[number]

/** A JSON value that has been checked against its schema. */
export type Checked<T> = JsonPart & { value: T }

export function manifestFile(root: string): string {
  return join(root, '.claude-plugin', 'plugin.json')
}

/** `undefined` when the plugin has no manifest, which is allowed. */
export function readManifest(root: string, problems: Problem[]): Checked<Manifest> | 'broken' | undefined {
  const file = manifestFile(root)
  if (!existsSync(file)) return undefined
  return readChecked<Manifest>(file, MANIFEST_SCHEMA, problems) ?? 'broken'
}

export function readChecked<T>(file: string, schema: object, problems: Problem[]): Checked<T> | undefined {
  const part = readJsonPart(file, problems)
  return part && checked<T>(part, schema, problems)
}

export function checked<T>(part: JsonPart, schema: object, problems: Problem[]): Checked<T> | undefined {
  const faults = schemaFaults(schema, part.value)
  for (const { path, message } of faults) {
    const where = [...part.path, ...path].join('.')
    report(problems, 'error', part, path, where ? `${where}: ${message}` : message)
  }
  return faults.length === 0 ? (part as Checked<T>) : undefined
}

export function report(
  problems: Problem[],
  severity: Problem['severity'],
  part: JsonPart,
  path: readonly (string | number)[],
  message: string,
): void {
  problems.push({ severity, file: part.file, line: part.lineOf(path), message })
}

export function dependenciesOf(id: string, about: Partial<Manifest> | undefined): { id: string; range?: string }[] {
  return (about?.dependencies ?? []).map((dependency) => {
    const wanted = typeof dependency === 'string' ? { ...splitId(dependency), version: undefined } : dependency
    return { id: `${wanted.name}@${wanted.marketplace ?? splitId(id).marketplace}`, range: wanted.version }
  })
}
