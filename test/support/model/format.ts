// What the server needs to know about a wire format, and the rules that all formats share.
import type { Json } from '../json-lines.ts'
import type { Block, Content } from './content.ts'

export interface Reply {
  id: string
  model: string
  blocks: Block[]
  stopReason: string
  stopDetails?: object
  usage: Json
}

/** A request in terms common to all formats. */
export interface Conversation {
  system: string
  messages: { role: string; content: Content }[]
  tools: { name: string; description?: string; defer_loading?: boolean }[]
}

export interface WireFormat {
  read(body: Json): Conversation
  /** Why the real service would reject this request, if it would. */
  objection(body: Json): string | undefined
  /** The fields that the service adds to a thinking block. */
  seal(thinking: Block, body: Json): object
  whole(reply: Reply): object
  stream(reply: Reply, body: Json): Iterable<object | string>
}

export const argumentsOf = ({ input }: Block): string => (typeof input === 'string' ? input : JSON.stringify(input))

export const promptTokens = ({ usage }: Reply): number =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens

export const sameIds = (a: string[], b: string[]): boolean => a.toSorted().join() === b.toSorted().join()

export function toolNameObjection(names: string[], maxLength: number): string | undefined {
  const pattern = new RegExp(`^[a-zA-Z0-9_-]{1,${maxLength}}$`)
  const invalid = names.find((name) => !pattern.test(name))
  if (invalid !== undefined) return `tools: the name "${invalid}" does not match ${pattern.source}`
  if (new Set(names).size < names.length) return 'tools: Tool names must be unique'
}
