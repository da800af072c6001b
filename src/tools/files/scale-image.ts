import { createJimp } from '@jimp/core'
import gif from '@jimp/js-gif'
import jpeg from '@jimp/js-jpeg'
import png from '@jimp/js-png'
import { methods as resizing } from '@jimp/plugin-resize'

const Jimp = createJimp({ formats: [png, jpeg, gif], plugins: [resizing] })
const JPEG_QUALITY = 80

/** Fits a PNG, JPEG or GIF into a square. It stays a PNG, which keeps text sharp, if that is small enough. */
export async function scaleImage(bytes: Buffer, maxSide: number, maxBytes: number): Promise<Buffer> {
  const image = await Jimp.fromBuffer(bytes)
  if (Math.max(image.width, image.height) > maxSide) image.scaleToFit({ w: maxSide, h: maxSide })
  const lossless = image.mime === 'image/jpeg' ? undefined : await image.getBuffer('image/png')
  if (lossless && lossless.length <= maxBytes) return lossless
  // JPEG has no transparency, and would turn it black.
  const paper = new Jimp({ width: image.width, height: image.height, color: 0xffffffff })
  return paper.composite(image).getBuffer('image/jpeg', { quality: JPEG_QUALITY })
}
