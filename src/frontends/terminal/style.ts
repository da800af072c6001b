// Text has the terminal's own colours, and tints are mixed from its background, so that light and dark themes both
// stay readable. `NO_COLOR` turns all of it off.
import type { RgbColor } from '@earendil-works/pi-tui'
import colours from 'picocolors'

export type Paint = (text: string) => string

export const { bold, dim, italic, underline, strikethrough, inverse, red, green, yellow, blue, magenta, cyan } = colours
export const accent: Paint = cyan
export const plain: Paint = (text) => text

/** `dark` and `light` are the nearest of 256 colours, for a terminal that has no more. */
const TINTS = {
  prompt: { colour: [128, 128, 128], share: 0.2, dark: 237, light: 254 },
  added: { colour: [46, 180, 80], share: 0.18, dark: 22, light: 194 },
  addedWord: { colour: [46, 180, 80], share: 0.42, dark: 28, light: 157 },
  removed: { colour: [248, 70, 70], share: 0.18, dark: 52, light: 224 },
  removedWord: { colour: [248, 70, 70], share: 0.42, dark: 88, light: 217 },
}
const END_TINT = '\x1b[49m'

let background: RgbColor | undefined

export function learnBackground(colour: RgbColor | undefined): void {
  if (colours.isColorSupported) background = colour
}

/** Absent where the terminal has not said what its background is. */
export function tint(name: keyof typeof TINTS): Paint | undefined {
  if (!background) return undefined
  const { colour, share, dark, light } = TINTS[name]
  const { r, g, b } = background
  const mixed = [r, g, b].map((level, index) => Math.round(level + share * ((colour[index] ?? 0) - level)))
  const isLight = r + g + b > 3 * 128
  const code = /truecolor|24bit/.test(process.env.COLORTERM ?? '')
    ? `2;${mixed.join(';')}`
    : `5;${isLight ? light : dark}`
  const begin = `\x1b[48;${code}m`
  return (text) => begin + text.replaceAll(END_TINT, begin) + END_TINT
}
