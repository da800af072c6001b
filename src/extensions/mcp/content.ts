// What servers send, as blocks that a model can be shown.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult, ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client'
import { isObject, parseJson } from '../../base/schema.ts'
import { textBlock } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import { digest } from './catalog.ts'

/** Gives the folder for what a model cannot be shown. Without it, such content is only named. */
type OutputDir = (() => string) | undefined

const MAX_IMAGE_BASE64 = 5 * 1024 * 1024
const MAX_IMAGES = 20
/** In base64. A provider refuses an image whose declared type is wrong, so the declaration is not believed. */
const IMAGE_SIGNATURES = { iVBORw0KGgo: 'image/png', '/9j/': 'image/jpeg', R0lGOD: 'image/gif', UklGR: 'image/webp' }

export function resultBlocks({ content = [], structuredContent }: CallToolResult, outputDir?: OutputDir): InputBlock[] {
  const blocks = contentBlocks(content, outputDir)
  if (structuredContent !== undefined && !repeats(structuredContent, content)) {
    blocks.push(textBlock(JSON.stringify(structuredContent)))
  }
  return blocks.length > 0 ? blocks : [textBlock('(no output)')]
}

export function contentBlocks(content: readonly ContentBlock[], outputDir?: OutputDir): InputBlock[] {
  let images = 0
  return content
    .map((block) => toBlock(block, outputDir))
    .map((block) =>
      block.type === 'image' && ++images > MAX_IMAGES
        ? textBlock(binaryNote(block.source.data, block.source.media_type, outputDir))
        : block,
    )
    .filter((block) => block.type !== 'text' || block.text.trim() !== '')
}

export function resourceBlocks({ contents }: ReadResourceResult, outputDir?: OutputDir): InputBlock[] {
  const blocks = contentBlocks(
    contents.map((resource) => ({ type: 'resource', resource })),
    outputDir,
  )
  return blocks.length > 0 ? blocks : [textBlock('(the resource is empty)')]
}

function toBlock(block: ContentBlock, outputDir: OutputDir): InputBlock {
  switch (block.type) {
    case 'text':
      return textBlock(block.text)
    case 'image':
    case 'audio':
      return binaryBlock(block.data, block.mimeType, outputDir)
    case 'resource_link':
      return textBlock(`[Resource "${block.name}": ${block.uri}] ${block.description ?? ''}`.trim())
    case 'resource': {
      const { resource } = block
      if ('text' in resource) return textBlock(`[Resource ${resource.uri}]\n${resource.text}`)
      return binaryBlock(resource.blob, resource.mimeType ?? 'application/octet-stream', outputDir)
    }
  }
}

function binaryBlock(data: string, mimeType: string, outputDir: OutputDir): InputBlock {
  const media_type = Object.entries(IMAGE_SIGNATURES).find(([start]) => data.startsWith(start))?.[1]
  if (media_type && !mimeType.startsWith('audio/') && data.length <= MAX_IMAGE_BASE64) {
    return { type: 'image', source: { type: 'base64', media_type, data } }
  }
  return textBlock(
    mimeType.startsWith('text/') ? Buffer.from(data, 'base64').toString() : binaryNote(data, mimeType, outputDir),
  )
}

function binaryNote(data: string, mimeType: string, outputDir: OutputDir): string {
  const bytes = Buffer.from(data, 'base64')
  if (!outputDir) return `[${bytes.length} bytes of ${mimeType}, not shown]`
  const file = join(outputDir(), `mcp-${digest(data)}.${/\/([a-z0-9]{1,8})\b/.exec(mimeType)?.[1] ?? 'bin'}`)
  writeFileSync(file, bytes, { mode: 0o600 })
  return `[${bytes.length} bytes of ${mimeType}, saved to ${file}]`
}

/** Most servers send their structured result as text too, and a model should not pay for it twice. */
function repeats(structured: unknown, content: readonly ContentBlock[]): boolean {
  const fields = isObject(structured) ? Object.values(structured) : []
  const claims = fields.length === 1 ? [structured, ...fields] : [structured]
  const forms = content.flatMap((block) => (block.type === 'text' ? [block.text, parseJson(block.text)] : []))
  return claims.some((claim) => [content, ...forms].some((form) => isDeepStrictEqual(claim, form)))
}
