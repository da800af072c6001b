import { textOf } from '../blocks.ts'
import type { Target } from '../target.ts'
import { digest } from '../tool-specs.ts'
import type { MediaBlock, ToolResultBlock } from '../types.ts'

const LONGEST_ID = 40

export function isMistral({ model }: Target): boolean {
  return /(mi|dev|code|magi|mini)stral/i.test(model.name)
}

/** Mistral's models take exactly nine letters and digits. */
export function shortId(id: string, target: Target): string {
  const fits = isMistral(target) ? /^[a-z\d]{9}$/i.test(id) : id.length <= LONGEST_ID
  return fits ? id : digest(id)
}

export function dataUrl({ source }: MediaBlock): string {
  return `data:${source.media_type};base64,${source.data}`
}

/** There is no error flag on these wires, so the text has to say it. */
export function resultText({ content, is_error }: ToolResultBlock): string {
  const text = textOf(content) || '(no text)'
  return is_error && !/^error/i.test(text) ? `Error: ${text}` : text
}
