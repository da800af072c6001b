import { existsSync } from 'node:fs'

const IMAGE_PATH = /^\/.*\.(png|jpe?g|gif|webp)$/i

export function mentionOf(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`
}

/** A terminal pastes a dropped file as its path, quoted or escaped for the shell. As a mention, the image is attached. */
export function asImageMention(pasted: string): string | undefined {
  const text = pasted.trim()
  const path = /^(['"])(.*)\1$/.exec(text)?.[2] ?? text.replace(/\\(.)/g, '$1')
  return IMAGE_PATH.test(path) && existsSync(path) ? `${mentionOf(path)} ` : undefined
}
