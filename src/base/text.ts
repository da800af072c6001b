import { stripVTControlCharacters } from 'node:util'
import { closest, distance } from 'fastest-levenshtein'

const CHARACTERS_PER_TOKEN = 4
const INVISIBLE_CONTROLS = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu

/** Makes text from a model, a tool or a file safe to print: no escape sequence or control character survives. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(INVISIBLE_CONTROLS, '')
}

export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN)
}

export function charactersIn(tokens: number): number {
  return tokens * CHARACTERS_PER_TOKEN
}

/** Keeps the start, with an ellipsis where the text was cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`
}

/** Keeps the start and the end, where the command and its verdict usually are. */
export function headAndTail(text: string, limit: number): string {
  if (text.length <= limit) return text
  const half = Math.max(1, Math.floor(limit / 2))
  const gap = `\n[… ${text.length - 2 * half} characters left out …]\n`
  return `${text.slice(0, half)}${gap}${text.slice(-half)}`.toWellFormed()
}

/** The candidate that a misspelt word was probably meant to be. */
export function likelyMeant(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined
  const lowered = candidates.map((candidate) => candidate.toLowerCase())
  const typed = word.toLowerCase()
  const best = closest(typed, lowered)
  const isNear = distance(typed, best) <= Math.max(1, Math.floor(word.length / 3))
  return candidates[isNear ? lowered.indexOf(best) : lowered.findIndex((candidate) => isSwapOf(typed, candidate))]
}

/** Two neighbouring letters in the wrong order are one slip, though their edit distance is two. */
function isSwapOf(a: string, b: string): boolean {
  const at = a.split('').findIndex((letter, index) => letter !== b[index])
  return at !== -1 && b === a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2)
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
}
