// Checks a request against GitHub's published description, once fetch-openapi.sh has fetched it.
import { existsSync, readFileSync } from 'node:fs'
import { schemaFaults } from '../../src/base/schema.ts'

const FILE = new URL('../../node_modules/.cache/github-openapi/api.github.com.json', import.meta.url)
const description = existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')) : undefined

export const hasDescription = description !== undefined

export function requestFaults(method: string, url: URL, body: unknown): string[] {
  if (!description) return []
  const [found] = Object.entries<object>(description.paths).flatMap(([template, operations]) => {
    const pattern = template.replace(/\{([\w-]+)\}/g, (_, name) => `(?<${name.replaceAll('-', '_')}>[^/]+)`)
    const match = operations[method.toLowerCase()] && new RegExp(`^${pattern}$`).exec(url.pathname)
    return match ? { operation: operations[method.toLowerCase()], inPath: match.groups } : []
  })
  if (!found) return ['There is no such operation.']
  const { operation, inPath } = found
  const parameters = (operation.parameters ?? []).map(resolved)
  const faults = Object.entries({ ...inPath, ...Object.fromEntries(url.searchParams) }).flatMap(([name, text]) => {
    const schema = resolved(parameters.find((each) => each.name === name)?.schema)
    if (!schema) return { message: `There is no parameter ${name}.` }
    return schemaFaults(schema, schema.type === 'integer' ? Number(text) : text)
  })
  const bodySchema = operation.requestBody?.content['application/json'].schema
  if (bodySchema) faults.push(...schemaFaults({ ...bodySchema, additionalProperties: false }, body ?? null))
  return faults.map(({ message }) => message)
}

function resolved(node) {
  return node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, key) => parent[key], description)
    : node
}
