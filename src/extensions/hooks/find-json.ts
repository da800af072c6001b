import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'

export interface FoundJson {
  value: JsonObject
  text: string
}

/** Keeps the search linear in text that is full of braces. */
const MAX_FALSE_STARTS = 64

/** The outermost JSON objects in a text that may hold anything else besides. */
export function findJsonObjects(text: string): FoundJson[] {
  const found: FoundJson[] = []
  const opening = /\{\s*"/g
  let falseStarts = 0
  for (let match = opening.exec(text); match && falseStarts < MAX_FALSE_STARTS; match = opening.exec(text)) {
    const candidate = text.slice(match.index, closingBrace(text, match.index) + 1)
    const value = parseJson(candidate)
    if (isObject(value)) {
      found.push({ value, text: candidate })
      opening.lastIndex = match.index + candidate.length
    } else falseStarts++
  }
  return found
}

/** `start` itself if the brace there is never closed. */
function closingBrace(text: string, start: number): number {
  let depth = 0
  let inString = false
  for (let index = start; index < text.length; index++) {
    const character = text[index]
    if (character === '"') inString = !inString
    else if (inString && character === '\\') index++
    else if (inString && character === '\n') break
    else if (!inString && character === '{') depth++
    else if (!inString && character === '}' && --depth === 0) return index
  }
  return start
}
