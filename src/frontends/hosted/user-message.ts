import { textBlock } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import { checked, FLAG, TEXT } from './checked.ts'

const USER_MESSAGE = {
  type: 'object',
  required: ['message'],
  properties: {
    message: {
      type: 'object',
      required: ['content'],
      properties: { role: { const: 'user' }, content: { type: ['string', 'array'] } },
    },
    uuid: { type: ['string', 'null'] },
    priority: { enum: ['now', 'next', 'later'] },
    shouldQuery: FLAG,
    client_composed: FLAG,
  },
} as const

const TYPED_BLOCK = {
  type: 'object',
  required: ['type'],
  properties: { type: { enum: ['text', 'image', 'document'] } },
} as const
const TEXT_BLOCK = { type: 'object', required: ['text'], properties: { text: TEXT } } as const
const MEDIA_BLOCK = {
  type: 'object',
  required: ['source'],
  properties: {
    source: {
      type: 'object',
      required: ['type', 'media_type', 'data'],
      properties: { type: { enum: ['base64', 'text'] }, media_type: TEXT, data: TEXT },
    },
  },
} as const

interface UserMessage {
  content: InputBlock[]
  /** Whether the content came as a string. */
  isPlain: boolean
  uuid?: string
  verbatim?: boolean
  priority?: 'now' | 'next' | 'later'
  shouldQuery?: boolean
}

export function readUserMessage(value: unknown): UserMessage {
  const { message, uuid, priority, shouldQuery, client_composed } = checked(USER_MESSAGE, value, 'The user message')
  const content = typeof message.content === 'string' ? [textBlock(message.content)] : message.content.map(readBlock)
  const isPlain = typeof message.content === 'string'
  return { content, isPlain, uuid: uuid || undefined, verbatim: client_composed, priority, shouldQuery }
}

export function userMessageOf(content: string): object {
  return { type: 'user', message: { role: 'user', content } }
}

function readBlock(block: unknown, index: number): InputBlock {
  const what = `Block ${index + 1} of the user message`
  const { type } = checked(TYPED_BLOCK, block, what)
  if (type === 'text') return textBlock(checked(TEXT_BLOCK, block, what).text)
  const { source } = checked(MEDIA_BLOCK, block, what)
  return source.type === 'text' ? textBlock(source.data) : { type, source: { ...source, type: 'base64' } }
}
