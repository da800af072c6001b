// What servers send, as blocks that a model can be shown.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult, ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client'
import { messageOf } from '../../../base/errors.ts'
import { isObject, parseJson } from '../../../base/schema.ts'
import { textBlock } from '../../../models/blocks.ts'
import type { InputBlock } from '../../../models/types.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from '../../../store/nesting.ts'
import { inspectImage } from '../../../tools/files/read-image.ts'

/** Gives the folder for what a model cannot be shown. Without it, such content is only named. */
export type OutputDir = (() => string) | undefined

const MAX_IMAGES = 20

export function resultBlocks({ content = [], structuredContent }: CallToolResult, outputDir?: OutputDir): InputBlock[] {
  const blocks = contentBlocks(content, outputDir)
  if (isTooDeep(structuredContent)) blocks.push(textBlock(`[Structured content ${NESTED_TOO_DEEPLY}, not shown]`))
  else if (structuredContent !== undefined && !repeats(structuredContent, content)) {
    blocks.push(textBlock(JSON.stringify(structuredContent)))
  }
  return blocks.length > 0 ? blocks : [textBlock('(no output)')]
}

export function contentBlocks(content: readonly ContentBlock[], outputDir?: OutputDir): InputBlock[] {
  let images = 0
  const binary = (data: string, mimeType: string): InputBlock => {
    const bytes = Buffer.from(data, 'base64')
    const image = inspectImage(bytes)?.block
    if (image && ++images <= MAX_IMAGES) return image
    return textBlock(mimeType.startsWith('text/') ? bytes.toString() : binaryNote(bytes, mimeType, outputDir))
  }
  return content.map((block) => toBlock(block, binary)).filter((block) => block.type !== 'text' || block.text.trim())
}

export function resourceBlocks({ contents }: ReadResourceResult, outputDir?: OutputDir): InputBlock[] {
  const blocks = contentBlocks(
    contents.map((resource) => ({ type: 'resource', resource })),
    outputDir,
  )
  return blocks.length > 0 ? blocks : [textBlock('(the resource is empty)')]
}

function toBlock(block: ContentBlock, binary: (data: string, mimeType: string) => InputBlock): InputBlock {
  switch (block.type) {
    case 'text':
      return textBlock(block.text)
    case 'image':
    case 'audio':
      return binary(block.data, block.mimeType)
    case 'resource_link':
      return textBlock(`[Resource "${block.name}": ${block.uri}] ${block.description ?? ''}`.trim())
    case 'resource': {
      const { resource } = block
      if ('text' in resource) return textBlock(`[Resource ${resource.uri}]\n${resource.text}`)
      return binary(resource.blob, resource.mimeType ?? 'application/octet-stream')
    }
  }
}

function binaryNote(bytes: Buffer, mimeType: string, outputDir: OutputDir): string {
  if (!outputDir) return `[${bytes.length} bytes of ${mimeType}, not shown]`
  try {
    const file = join(outputDir(), `mcp-${randomUUID()}.${/\/([a-z0-9]{1,8})\b/.exec(mimeType)?.[1] ?? 'bin'}`)
    writeFileSync(file, bytes, { mode: 0o600 })
    return `[${bytes.length} bytes of ${mimeType}, saved to ${file}]`
  } catch (error) {
    // The call has run, and must not look as if it had failed.
    return `[${bytes.length} bytes of ${mimeType}, which could not be saved: ${messageOf(error)}]`
  }
}

/** Most servers send their structured result as text too, and a model should not pay for it twice. */
function repeats(structured: unknown, content: readonly ContentBlock[]): boolean {
  const fields = isObject(structured) ? Object.values(structured) : []
  const claims = fields.length === 1 ? [structured, ...fields] : [structured]
  const forms = content.flatMap((block) => (block.type === 'text' ? [block.text, parseJson(block.text)] : []))
  return claims.some((claim) => [content, ...forms].some((form) => isDeepStrictEqual(claim, form)))
}
