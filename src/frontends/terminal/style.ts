// Only the terminal's own sixteen colours, so that its theme, light or dark, stays readable. `NO_COLOR` turns them off.
import colours from 'picocolors'

export type Paint = (text: string) => string

export const { bold, dim, italic, underline, strikethrough, inverse, red, green, yellow, blue, magenta, cyan } = colours
export const accent: Paint = cyan
export const plain: Paint = (text) => text
