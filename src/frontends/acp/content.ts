// An editor's prompt as the engine's.
import { fileURLToPath } from 'node:url'
import type { ContentBlock } from '@agentclientprotocol/sdk'
import { UserError } from '../../base/errors.ts'
import type { Prompt } from '../../engine/events.ts'
import { textBlock } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

/** A link to a file becomes a mention, so that it passes the read check. What is embedded is data, never a command. */
export function promptFrom(blocks: readonly ContentBlock[], mayRead: (path: string) => boolean): Prompt {
  const words = blocks.map((block) => {
    if (block.type === 'text') return block.text
    if (block.type === 'resource') return block.resource.uri
    return block.type === 'resource_link' ? ` ${mention(block.uri)} ` : ''
  })
  const attachments = blocks.flatMap((block) => attachmentOf(block, mayRead) ?? [])
  return { content: words.join('').trim() || (attachments.length > 0 ? 'See the attachment.' : ''), attachments }
}

function mention(uri: string): string {
  const path = pathOf(uri)
  return path ? `@"${path}${new URL(uri).hash.replace(':', '-')}"` : uri
}

function attachmentOf(block: ContentBlock, mayRead: (path: string) => boolean): InputBlock | undefined {
  if (block.type === 'audio') throw new UserError('Reins takes no audio.')
  if (block.type === 'image') return media(block.mimeType, block.data)
  if (block.type !== 'resource') return undefined
  const { resource } = block
  const path = pathOf(resource.uri)
  if (path && !mayRead(path))
    throw new UserError(`A permission rule keeps ${path} from the model. Send the prompt without it.`)
  return 'text' in resource ? textBlock(`${resource.uri}:\n${resource.text}`) : media(resource.mimeType, resource.blob)
}

function media(media_type: string | null | undefined, data: string): InputBlock {
  if (media_type === 'application/pdf') return { type: 'document', source: { type: 'base64', media_type, data } }
  if (media_type && IMAGE_TYPES.includes(media_type))
    return { type: 'image', source: { type: 'base64', media_type, data } }
  throw new UserError(`Reins takes text, PDF, PNG, JPEG, GIF and WebP, but not ${media_type ?? 'a file of no type'}.`)
}

function pathOf(uri: string): string | undefined {
  return uri.startsWith('file:///') ? fileURLToPath(uri) : undefined
}
