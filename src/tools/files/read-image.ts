import type { Stats } from 'node:fs'
import { imageSize } from 'image-size'
import type { MediaBlock } from '../../models/types.ts'
import type { ToolResult } from '../types.ts'
import { MIB, readWhole } from './inspect.ts'

interface Image {
  width: number
  height: number
  /** Absent if a provider would not take it. */
  block?: MediaBlock
}

// A provider rejects every request whose history holds an image that is broken or past these limits.
const MAX_BYTES = 3.75 * MIB
const MAX_SIDE = 8000
// Each later request carries the image again, and a model sees no more in a larger one.
const IDEAL_BYTES = MIB
const IDEAL_SIDE = 2000
const MAX_DECODED_PIXELS = 50_000_000
const MAX_FILE_MIB = 32
const MEDIA_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
}
/** What ends a whole file of each type. One without it was cut off. */
const END_MARKS: Record<string, string> = { png: 'IEND', jpg: '\xff\xd9' }

export async function readImage(path: string, stats: Stats): Promise<ToolResult> {
  const bytes = readWhole(path, stats, MAX_FILE_MIB)
  const original = inspectImage(bytes)
  if (!original) throw new Error(`${path} is not a valid PNG, JPEG, GIF or WebP image.`)
  const { width, height, block } = (await scaled(bytes, original)) ?? original
  if (!block) {
    throw new Error(`${path} is ${width}x${height} and ${bytes.length} bytes, too large to show. Read a scaled copy.`)
  }
  const dimensions = {
    originalWidth: original.width,
    originalHeight: original.height,
    displayWidth: width,
    displayHeight: height,
  }
  const file = { base64: block.source.data, type: block.source.media_type, originalSize: bytes.length, dimensions }
  return { content: [block], details: { type: 'image', file } }
}

/** `undefined` if the image is small enough already, or cannot be scaled, as WebP cannot. */
async function scaled(bytes: Buffer, { width, height }: Image): Promise<Image | undefined> {
  const isFine = bytes.length <= IDEAL_BYTES && Math.max(width, height) <= IDEAL_SIDE
  if (isFine || width * height > MAX_DECODED_PIXELS) return undefined
  const { scaleImage } = await import('./scale-image.ts')
  return scaleImage(bytes, IDEAL_SIDE, IDEAL_BYTES).then(inspectImage, () => undefined)
}

/** The type comes from the content, as a file's name often lies. */
export function inspectImage(bytes: Buffer): Image | undefined {
  try {
    const { width, height, type = '' } = imageSize(bytes)
    const media_type = MEDIA_TYPES[type]
    if (!media_type || !bytes.includes(END_MARKS[type] ?? '', 0, 'latin1')) return undefined
    if (bytes.length > MAX_BYTES || Math.max(width, height) > MAX_SIDE) return { width, height }
    const source = { type: 'base64', media_type, data: bytes.toString('base64') } as const
    return { width, height, block: { type: 'image', source } }
  } catch {
    return undefined
  }
}
