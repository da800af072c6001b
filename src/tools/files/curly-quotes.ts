import { commonEnds } from './common-ends.ts'

/** Models write straight quotes where a file has curly ones. Respells an edit so that it fits, if one place would. */
export function withCurlyQuotes(
  file: string,
  oldText: string,
  newText: string,
): { oldText: string; newText: string } | undefined {
  const haystack = straightened(file)
  const needle = straightened(oldText)
  const at = haystack.indexOf(needle)
  if (at === -1 || haystack.includes(needle, at + 1)) return undefined
  const actual = file.slice(at, at + oldText.length)
  const { head, tail } = commonEnds(oldText, newText)
  const changed = newText.slice(head, newText.length - tail)
  return { oldText: actual, newText: actual.slice(0, head) + changed + actual.slice(actual.length - tail) }
}

function straightened(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"')
}
