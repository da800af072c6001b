// Finds out how the shell will read a place in a command, so that a value can be put there as data.
import { parse, type SyntaxNode } from 'unbash'
import { fill } from './arguments.ts'

export type Quoting =
  /** Unquoted, among a command's arguments. */
  | { kind: 'arguments' }
  /** Unquoted, where only one word may stand. */
  | { kind: 'word' }
  /** The whole name of a command. */
  | { kind: 'program' }
  | { kind: 'single' }
  | { kind: 'double' }
  | { kind: 'here-document'; delimiter: string; expands: boolean }
  /** Read twice, or by rules of its own: no quoting is sure to hold. */
  | { kind: 'opaque' }

interface Span {
  start: number
  end: number
}

/** Inside these, text is code again, or quotes mean something else. */
const OPAQUE_NODES = /^(Arithmetic|ParameterExpansion|AnsiCQuoted|LocaleString|ExtendedGlob|BraceExpansion|Glob)/

/** `spans` are the tokens of the command, in order. */
export function quotingIn(command: string, spans: readonly Span[]): (span: Span) => Quoting {
  const script = parse(fill(command, spans, ({ start, end }) => 'x'.repeat(end - start)))
  const nodes: SyntaxNode[] = []
  JSON.stringify(script, (_, value) => {
    if (value?.type) nodes.push(value)
    return value
  })
  const isUnclear = nodes.some((node) => node.type === 'Script' && (node.source !== undefined || node.errors?.length))
  return (span) => {
    const around = nodes.filter(({ pos, end }) => pos <= span.start && span.end <= end)
    const isOpaque = isUnclear || command[span.start - 1] === '\\' || around.some(hidesQuotes)
    return isOpaque ? { kind: 'opaque' } : innermost(around, nodes, span)
  }
}

function hidesQuotes(node: SyntaxNode): boolean {
  return OPAQUE_NODES.test(node.type) || (node.type === 'CommandExpansion' && node.text.startsWith('`'))
}

function innermost(around: SyntaxNode[], nodes: SyntaxNode[], span: Span): Quoting {
  const [node, parent] = around.filter(({ type }) => type !== 'Literal').reverse()
  if (node?.type === 'SingleQuoted') return { kind: 'single' }
  if (node?.type === 'DoubleQuoted') return { kind: 'double' }
  if (node?.type === 'HereDocBody') {
    const document = nodes.find((other) => other.type === 'HereDoc' && other.body.pos === node.pos)
    const delimiter = document?.type === 'HereDoc' ? document.delimiter : undefined
    if (delimiter) return { kind: 'here-document', delimiter: delimiter.value, expands: !delimiter.quoted }
  }
  if (node?.type !== 'Word') return { kind: 'opaque' }
  if (parent?.type === 'For') return { kind: 'arguments' }
  if (parent?.type !== 'Command') return { kind: 'word' }
  if (parent.name?.pos !== node.pos) return { kind: 'arguments' }
  return { kind: node.pos === span.start && node.end === span.end ? 'program' : 'word' }
}
