// The places where bash treats text as code, though no command is in sight.
import type { SyntaxNode } from 'unbash'
import { list } from '../step.ts'
import type { Scope } from './scope.ts'

const NUMBER = /^-?\d[\w#]*$/
const EVALUATING_TESTS = new Set(list('-eq -ne -lt -le -gt -ge -v -R'))
const EVALUATING_BUILTINS = new Set(list('let declare typeset local readonly export printf read unset test [ wait'))
const CODE_VARIABLES = new Set(list('PS4 BASH_ENV PROMPT_COMMAND BASH_CMDS BASH_ALIASES'))
const COMMAND_VARIABLES = new Set(
  list('PAGER EDITOR VISUAL GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF'),
)
/** The analysis relies on what these do, so a function of the same name defeats it. */
const RELIED_ON = new Set(list('cd pushd echo printf cat pwd mktemp find'))

/** Bash runs a substitution inside a subscript whenever it evaluates such text as a number or a name. */
export function hidesCommand(text: string): boolean {
  return /\w\[[^\]]{0,200}(\$\(|`)/.test(text)
}

/** Whether programs hand this variable's value to a shell. */
export function holdsCommand(name: string): boolean {
  return COMMAND_VARIABLES.has(name)
}

export function evaluatesArguments(program: string): boolean {
  return EVALUATING_BUILTINS.has(program)
}

export function runsUnseenCode(node: SyntaxNode): boolean {
  switch (node.type) {
    case 'Transform':
      return node.operand.text === 'P'
    case 'Assignment':
      return CODE_VARIABLES.has(node.name) || (node.value.type === 'Word' && isQuotedCode(node.value.text))
    case 'Function':
      return RELIED_ON.has(node.name.value)
    case 'TestUnary':
    case 'TestBinary':
      return (
        EVALUATING_TESTS.has(node.operator) &&
        (node.type === 'TestUnary' ? [node.operand] : [node.left, node.right]).some(({ text }) => isQuotedCode(text))
      )
    default:
      return 'script' in node && !node.script
  }
}

/** Arithmetic, subscripts and indirection treat a variable's text as code, and `${a:=b}` assigns. */
export function isIntricate(node: SyntaxNode, { values }: Scope): boolean {
  const isNumber = (text: string): boolean =>
    NUMBER.test(values.get(text.replace(/^"?\$?|"$/g, ''))?.text ?? text) || /^"?\$[?#$]"?$/.test(text)
  switch (node.type) {
    case 'ArithmeticWord':
      return !isNumber(node.value)
    case 'ArithmeticBinary':
      return /(?<![=!<>])=$|<<=|>>=/.test(node.operator)
    case 'ArithmeticUnary':
      return node.operator === '++' || node.operator === '--'
    case 'ParameterExpansion':
      return node.prefix === '!' || (node.index !== undefined && !/^(\d+|[@*])$/.test(node.index.text))
    case 'Assignment':
      return node.index !== undefined || node.value.type === 'ArrayValue'
    case 'Slice':
      return ![node.offset, node.length].every((word) => !word || isNumber(word.text.trim()))
    case 'Default':
      return node.operator.endsWith('=')
    case 'TestUnary':
      return EVALUATING_TESTS.has(node.operator)
    case 'TestBinary':
      return EVALUATING_TESTS.has(node.operator) && !(isNumber(node.left.text) && isNumber(node.right.text))
    case 'Redirect':
      // With a file open for reading on another descriptor, `> /dev/stdout` could open it again for writing.
      return node.operator.startsWith('<') ? node.descriptor !== undefined : /^&0-?$/.test(dupTarget(node))
    case 'ArithmeticCommandExpansion':
    case 'ExtendedGlob': // zsh reads one as qualifiers, which can run code.
    case 'FileDescriptorVariable':
    case 'Function':
    case 'Select':
    case 'Unknown':
      return true
    default:
      return false
  }
}

function dupTarget({ operator, target }: Extract<SyntaxNode, { type: 'Redirect' }>): string {
  return `${operator.at(-1)}${target?.value.replace(/^0+/, '0')}`
}

function isQuotedCode(written: string): boolean {
  return /['\\]/.test(written) && hidesCommand(written.replace(/['"\\]/g, ''))
}

/**
 * The bash 3.2 of macOS can end a `$(…)` at a bracket in a here-document, a comment or a `case`, and run what follows.
 * The Bash tool prevents that in the command itself, but cannot inside backticks or text for `eval` or `sh -c`.
 */
export function misleadsOldBash(node: SyntaxNode, isLaunched: boolean): boolean {
  if (node.type !== 'CommandExpansion' && node.type !== 'ProcessSubstitution') return false
  const text = node.text.replace(/\\\n/g, '')
  return (isLaunched || text.startsWith('`')) && /[$<>]\\*\(/.test(text) && /[^<]<<[^<]|[\s;&|(]#|\bcase\b/.test(text)
}
