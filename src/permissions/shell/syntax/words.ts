// Works out what words expand to, as far as that can be known without running anything.
import type { Assignment, Command, CommandArgument, ParsedScript, Word, WordPart } from 'unbash'
import { type Arg, isFixed, literal, unknown } from '../step.ts'
import { listedBy } from './listings.ts'
import type { Scope } from './scope.ts'

const MAX_ALTERNATIVES = 128
const MAX_LENGTH = 1_000_000

export function expandArguments(words: readonly CommandArgument[], scope: Scope): Arg[] {
  return words.flatMap((word) => {
    if (word.type === 'Word') return expandWord(word, scope)
    // An assignment given to `export` and its kin is one word.
    const { text, known } = assignedValue(word, scope)
    return { text: known ? `${word.name}=${text}` : word.text, raw: word.text, known }
  })
}

export function assignedValue({ value, append, index, text }: Assignment, scope: Scope): Arg {
  if (value.type !== 'Word' || append || index || value.text.includes('~')) return unknown(text)
  return value.parts ? expandText(value.parts, scope) : literal(value.value)
}

export function expandWord(word: Word, scope: Scope): Arg[] {
  const parts = word.parts ?? [{ type: 'Literal', value: word.value, text: word.text, pos: 0, end: 0 }]
  let results = [literal('')]
  for (const [index, part] of parts.entries()) {
    const pieces = index === 0 && part.type === 'Literal' ? [withHome(part, parts.length, scope)] : expand(part, scope)
    if (results.length * pieces.length > MAX_ALTERNATIVES) return [unknown(word.text)]
    results = results.flatMap((start) => pieces.map((piece) => concatenate(start, piece)))
  }
  if (results.length === 1) return results.map((result) => ({ ...result, raw: word.text }))
  // Braces expand first, so they can drop an empty word or uncover a tilde.
  return results
    .filter(({ text }) => text !== '')
    .map((result) => (result.text.startsWith('~') ? unknown(result.text) : { ...result, raw: result.text }))
}

/** For places where the shell neither splits a word nor matches it against file names. */
export function expandText(parts: readonly WordPart[], scope: Scope): Arg {
  return parts.reduce((start, part) => concatenate(start, quoted(part, scope)), literal(''))
}

export function namesPrintedBy({ name, args, prefix }: Command, scope: Scope): Arg | undefined {
  const lists = name && prefix.length === 0 && /^(find|git|grep|rg)$/.test(name.text)
  return lists ? listedBy(expandArguments([name, ...args], scope)) : undefined
}

function withHome({ text, value }: { text: string; value: string }, partCount: number, scope: Scope): Arg {
  if (!text.startsWith('~')) return literal(value)
  const home = scope.values.get('HOME')
  const isOwnHome = text.startsWith('~/') || (text === '~' && partCount === 1)
  return home && isOwnHome ? concatenate(home, literal(value.slice(1))) : unknown(value)
}

function expand(part: WordPart, scope: Scope): Arg[] {
  if (part.type === 'Glob') {
    // Reading a bracket as any one character finds every file that the shell would, and perhaps more.
    return [
      {
        ...literal(part.value),
        known: scope.globsAsUsual && !/[$`]/.test(part.text),
        glob: part.kind === 'star' ? '*' : '?',
      },
    ]
  }
  if (part.type === 'BraceExpansion') return alternatives(part.text)?.map(literal) ?? [unknown(part.text)]
  const value = quoted(part, scope)
  const isSplit = part.type.endsWith('Expansion') && value.known && /^$|[\s*?[(]/.test(value.text)
  return [isSplit && !value.glob ? unknown(part.text) : value]
}

function quoted(part: WordPart, scope: Scope): Arg {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return literal(part.value)
    case 'AnsiCQuoted':
      return part.value.includes('\0') ? unknown(part.text) : literal(part.value)
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandText(part.parts, scope)
    case 'SimpleExpansion':
      return variable(part.text.slice(1), scope) ?? unknown(part.text)
    case 'ParameterExpansion':
      return (part.text === `\${${part.parameter}}` && variable(part.parameter, scope)) || unknown(part.text)
    case 'CommandExpansion':
      return outputOf(part.script, part.text, scope)
    case 'ProcessSubstitution':
      return { ...literal('/dev/fd/63'), raw: part.text }
    default:
      return unknown(part.text)
  }
}

function variable(name: string, scope: Scope): Arg | undefined {
  const value = scope.values.get(name)
  return name === 'PWD' && value ? currentFolder(scope) : value
}

function currentFolder({ folders }: Scope): Arg | undefined {
  return folders?.length === 1 && folders[0] ? literal(folders[0]) : undefined
}

/** The substitutions that everyday commands lean on: `pwd`, `mktemp`, a list of files, and `cat` of a here-document. */
function outputOf(script: ParsedScript | undefined, text: string, scope: Scope): Arg {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined
  if (command?.type !== 'Command' || command.prefix.length > 0) return unknown(text)
  const [first, ...others] = command.suffix
  const name = command.name?.text
  if (name === 'mktemp') return unknown(text, 'mktemp')
  if (name === 'pwd' && !first) return variable('PWD', scope) ?? unknown(text)
  const names = command.redirects.length === 0 ? namesPrintedBy(command, scope) : undefined
  if (names?.search) return names
  const isPlainDocument = first?.type === 'HereDoc' && first.operator === '<<' && first.delimiter?.quoted
  if (name !== 'cat' || !isPlainDocument || first.descriptor || others.length > 0) return unknown(text)
  return literal(first.body.text.replace(/(?<!\n)\n+$/, ''))
}

function alternatives(braces: string): string[] | undefined {
  const inside = braces.slice(1, -1)
  const range = /^([1-9]\d{0,8}|0)\.\.([1-9]\d{0,8})$/.exec(inside)
  if (!range) return /^[\w./@%+=:,-]*$/.test(inside) && inside.includes(',') ? inside.split(',') : undefined
  const [from, length] = [Number(range[1]), Number(range[2]) - Number(range[1]) + 1]
  return length > 0 && length <= MAX_ALTERNATIVES ? Array.from({ length }, (_, step) => `${from + step}`) : undefined
}

function concatenate(start: Arg, end: Arg): Arg {
  if (start.text === '' && start.known) return end
  if (start.text.length + end.text.length > MAX_LENGTH) return unknown(start.text)
  // Text beside a loop's variable does not narrow its glob, unless it names something inside each match.
  const breaksLoop = end.source === 'loop' || (start.source === 'loop' && !end.text.startsWith('/'))
  const known = start.known && end.known && !breaksLoop && !start.search && !end.search
  const glob = (start.glob ?? end.glob) && globOf(start) + globOf(end)
  const staysInside = isFixed(end) && !end.text.includes('..')
  return { text: start.text + end.text, raw: '', known, glob, source: staysInside ? start.source : undefined }
}

function globOf({ glob, text }: Arg): string {
  return glob ?? text.replace(/[*?\\]/g, '\\$&')
}
