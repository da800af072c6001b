// Puts arguments into a skill's `!` command as data: whatever they hold, they add no command to it.
import { UserError } from '../../base/errors.ts'
import { clip } from '../../base/text.ts'
import { fill, type Token, type Word } from './arguments.ts'
import { type Quoting, quotingIn } from './quoting.ts'

const PLAIN = /^[\p{L}\p{N}_@%+:,./ -]*$/u
/** Safe to leave unquoted, so that `src/*.ts` and `~/notes` expand as they would at a prompt. */
const BARE_WORD = /^[\w@%+=:,./*?~^-]+$/
/** Commands that read some of their text as a program, so that the shell's quotes no longer protect it. */
const RUNS_ITS_TEXT = [
  /(^|[\s;&|(/])(eval|ssh|trap|watch|su|[gm]?awk|osascript)\s/,
  /(^|[\s;&|(/])((ba|z|da|k)?sh|python[\d.]*|node|bun|perl|ruby|php)\s+(-\S*\s+)*(-[a-z]*[cepr]\b|--eval|--print|<<)/,
  /\|\s*(\S*\/)?((ba|z|da|k)?sh|python[\d.]*|node|perl|ruby)(\s+-\S*)*\s*($|[;&|)])/m,
  /(^|[\s;&|(])(source|\.|(ba|z|da|k)?sh)\s+(<\(|\/dev\/stdin)/,
]

/** Throws a UserError where a value cannot be made safe. */
export function fillCommand(command: string, tokens: readonly Token[]): string {
  const quotingOf = quotingIn(command, tokens)
  const runsItsText = RUNS_ITS_TEXT.some((pattern) => pattern.test(command))
  const filled = fill(command, tokens, (token) => {
    if (token.kind === 'escaped') return token.value
    const quoting = quotingOf(token)
    const isArgument = token.kind === 'argument'
    if (isArgument && quoting.kind === 'program') throw refusal(token, 'would be run as a command')
    if (isArgument && hasCodeInSubscript(token.value)) throw refusal(token, 'could be run as code')
    if ((quoting.kind === 'opaque' || (runsItsText && isArgument)) && !isInert(token, command))
      throw refusal(token, 'cannot be quoted safely there, so it may hold only letters, digits and _@%+:,./-')
    return quoted(token, quoting)
  })
  for (const token of tokens) {
    const quoting = quotingOf(token)
    if (quoting.kind !== 'here-document') continue
    const endings = (text: string): number =>
      text.split('\n').filter((line) => line.trim() === quoting.delimiter).length
    if (endings(filled) !== endings(command)) throw refusal(token, 'would end the here-document')
  }
  return filled
}

/** Bash runs a substitution in an array subscript wherever it does arithmetic, however the text was quoted. */
function hasCodeInSubscript(value: string): boolean {
  const subscript = value.search(/\w\[/)
  return subscript >= 0 && /\$\(|`/.test(value.slice(subscript))
}

function isInert({ value, start }: Token, command: string): boolean {
  // After `NAME=`, a second word would be a command.
  const followsAssignment = /=\S*$/.test(command.slice(0, start))
  return PLAIN.test(value) && !(followsAssignment && value.includes(' '))
}

function quoted({ value, words }: Token, quoting: Quoting): string {
  switch (quoting.kind) {
    case 'arguments':
      return words ? words.map(asArgument).join(' ') : asWord(value)
    case 'word':
    case 'program':
      return asWord(words ? words.map((word) => word.value).join(' ') : value) || "''"
    case 'single':
      return value.replaceAll("'", "'\\''")
    case 'double':
      return value.replace(/["$`\\]/g, '\\$&')
    case 'here-document':
      return quoting.expands ? value.replace(/[$`\\]/g, '\\$&') : value
    case 'opaque':
      return value
  }
}

function asArgument({ typed, value }: Word): string {
  return BARE_WORD.test(typed) ? typed : asWord(value) || "''"
}

function asWord(value: string): string {
  return /^[\w@%+:,./-]*$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`
}

function refusal({ value }: Token, consequence: string): UserError {
  return new UserError(`the value ${JSON.stringify(clip(value, 80))} ${consequence}`)
}
