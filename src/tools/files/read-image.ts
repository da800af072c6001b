import type { Stats } from 'node:fs'
import { imageSize } from 'image-size'
import type { MediaBlock } from '../../models/types.ts'
import type { ToolResult } from '../types.ts'
import { MIB, readWhole } from './inspect.ts'

// A provider rejects every request whose history holds an image that is broken or past these limits.
const MAX_BYTES = 3.75 * MIB
const MAX_SIDE = 8000
const MAX_FILE_MIB = 32
const MEDIA_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
}

export async function readImage(path: string, stats: Stats): Promise<ToolResult> {
  const bytes = readWhole(path, stats, MAX_FILE_MIB)
  const image = inspectImage(bytes)
  if (!image) throw new Error(`${path} is not a valid PNG, JPEG, GIF or WebP image.`)
  const { width, height, block } = image
  if (!block) {
    throw new Error(`${path} is ${width}x${height} and ${bytes.length} bytes, too large to show. Read a scaled copy.`)
  }
  const dimensions = { originalWidth: width, originalHeight: height, displayWidth: width, displayHeight: height }
  const file = { base64: block.source.data, type: block.source.media_type, originalSize: bytes.length, dimensions }
  return { content: [block], details: { type: 'image', file } }
}

/** The type comes from the content, as a file's name often lies. There is no block for an image that is too large. */
export function inspectImage(bytes: Buffer): { width: number; height: number; block?: MediaBlock } | undefined {
  try {
    const { width, height, type = '' } = imageSize(bytes)
    const media_type = MEDIA_TYPES[type]
    if (!media_type) return undefined
    if (bytes.length > MAX_BYTES || Math.max(width, height) > MAX_SIDE) return { width, height }
    const source = { type: 'base64', media_type, data: bytes.toString('base64') } as const
    return { width, height, block: { type: 'image', source } }
  } catch {
    return undefined
  }
}
