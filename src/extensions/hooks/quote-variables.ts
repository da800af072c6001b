import { fill } from '../skills/arguments.ts'
import { quotingIn } from '../skills/quoting.ts'

/**
 * Makes each of these variables expand to one word, for paths that hold a space or a quote. The command still only
 * names the variable, so the shell never reads the value as code.
 */
export function quoteVariables(command: string, names: readonly string[]): string {
  const references = [...command.matchAll(/\$(?:\{(\w+)\}|(\w+))/g)]
    .map(({ 0: text, 1: braced, 2: bare, index }) => ({
      text,
      name: braced ?? bare,
      start: index,
      end: index + text.length,
    }))
    .filter(({ name }) => name && names.includes(name))
  const quotingOf = quotingIn(command, references)
  return fill(command, references, (reference) => {
    const { text, name, start } = reference
    const { kind } = quotingOf(reference)
    if (kind === 'arguments' || kind === 'word' || kind === 'program') return `"${text}"`
    // A placeholder counts between single quotes too, unless they hold a script that will expand it itself.
    const isPlaceholder = text.endsWith('}') && name !== 'CLAUDE_FILE_PATH'
    const inScript = /(-[a-z]*c|eval|echo)\s+'[^']*$/.test(command.slice(0, start))
    return kind === 'single' && isPlaceholder && !inScript ? `'"${text}"'` : text
  })
}
