// The tokens of a skill's text (`$ARGUMENTS`, `$0`, `$name`, `${CLAUDE_SKILL_DIR}`), and what each stands for.

/** One argument. */
export interface Word {
  value: string
  /** As it was typed, with its quotes. */
  typed: string
}

export interface Token {
  start: number
  end: number
  value: string
  /** Set for `$ARGUMENTS`, which a command may take as several words. */
  words?: Word[]
  kind: 'argument' | 'variable' | 'escaped'
}

export interface Values {
  argumentText: string
  argumentNames: readonly string[]
  variables: Readonly<Record<string, string>>
}

/** A quote that is never closed, or that follows a letter as in "don't", is a character like any other. */
const WORD_PART = /"([^"\\]*(?:\\.[^"\\]*)*)"|(?<![\p{L}\p{N}])'([^']*)'|\\([\s"'\\])|([^\s"'\\]+|\S)/gsu
const WORD = new RegExp(`(?:${WORD_PART.source})+`, 'gsu')
const TOKEN = /\$\{([\w.-]+)\}|((?<!\\)\\)?\$(?:ARGUMENTS\[(\d+)\]|(\d+)(?!\w)|(ARGUMENTS|[A-Za-z_][\w-]*))/g

export function splitArguments(text: string): Word[] {
  const unquote = (_: string, double?: string, single?: string, escaped?: string, plain = ''): string =>
    double?.replace(/\\(["\\])/g, '$1') ?? single ?? escaped ?? plain
  return (text.match(WORD) ?? []).map((typed) => ({ typed, value: typed.replace(WORD_PART, unquote) }))
}

/** Tokens that stand for nothing, such as `$3` after two arguments, are not among them and stay as written. */
export function findTokens(template: string, { argumentText, argumentNames, variables }: Values): Token[] {
  const words = splitArguments(argumentText)
  const named = (name: string): Pick<Token, 'value' | 'words'> | undefined => {
    if (argumentNames.includes(name)) return { value: words[argumentNames.indexOf(name)]?.value ?? '' }
    return name === 'ARGUMENTS' ? { value: argumentText, words } : undefined
  }
  return [...template.matchAll(TOKEN)].flatMap((match): Token[] => {
    const [text, variable, backslash, indexed, position = indexed, run = ''] = match
    const start = match.index
    if (variable !== undefined) {
      const value = Object.hasOwn(variables, variable) ? variables[variable] : undefined
      return value === undefined ? [] : [{ start, end: start + text.length, value, kind: 'variable' }]
    }
    // In `$from-branch`, the name may end at the hyphen.
    const name = named(run) ? run : run.replace(/-.*/, '')
    const end = start + text.length - (run.length - name.length)
    const found = position === undefined ? named(name) : words[Number(position)]
    if (backslash && (found || position))
      return [{ start, end, value: template.slice(start + 1, end), kind: 'escaped' }]
    return found ? [{ start, end, kind: 'argument', ...found }] : []
  })
}

/** One pass, so that nothing in a value is taken for a token. */
export function fill<T extends { start: number; end: number }>(
  template: string,
  tokens: readonly T[],
  textOf: (token: T) => string,
): string {
  const pieces = tokens.map((token, index) => template.slice(tokens[index - 1]?.end ?? 0, token.start) + textOf(token))
  return pieces.join('') + template.slice(tokens.at(-1)?.end ?? 0)
}
