// Puts one question to a server and words its answer. Nothing is shown from a file that may not be read.
import type * as Lsp from 'vscode-languageserver-protocol'
import { UserError } from '../../base/errors.ts'
import { clip, count } from '../../base/text.ts'
import { readText } from '../../setup/reading/files.ts'
import { uriOf } from './documents.ts'
import { limited, pathOf, placeText } from './locations.ts'
import type { Question } from './tool.ts'

interface Asking {
  request<T>(method: string, params: object): Promise<T>
  mayRead(path: string): boolean
  root: string
}

interface Finding {
  uri: string
  position?: Lsp.Position
  /** Without one, the line of code is shown. */
  label?: string
}

type AnySymbol = Lsp.DocumentSymbol | Lsp.SymbolInformation | Lsp.WorkspaceSymbol

const MAX_FINDINGS = 200
const MAX_LINE = 200
/** In the protocol's order, from 1. */
const SYMBOL_KINDS =
  'file module namespace package class method property field constructor enum interface function variable constant string number boolean array object key null member struct event operator type-parameter'.split(
    ' ',
  )

export async function answer(question: Question, asking: Asking): Promise<string> {
  if (question.operation === 'hover') return hover(question, asking)
  const findings = await find(question, question.operation, asking)
  const readable = findings.filter(({ uri }) => isReadable(uri, asking))
  const hidden = findings.length - readable.length
  const lines = limited(findingLines(readable, asking.root), MAX_FINDINGS)
  const note = hidden > 0 ? `Left out: ${count(hidden, 'result')} in files that may not be read.` : ''
  return [lines, note].filter(Boolean).join('\n') || 'Nothing found.'
}

async function find(
  question: Question,
  operation: Exclude<Question['operation'], 'hover'>,
  asking: Asking,
): Promise<Finding[]> {
  const uri = uriOf(question.filePath)
  switch (operation) {
    case 'goToDefinition':
      return locations('textDocument/definition', at(question), asking)
    case 'goToImplementation':
      return locations('textDocument/implementation', at(question), asking)
    case 'findReferences':
      return locations('textDocument/references', { ...at(question), context: { includeDeclaration: true } }, asking)
    case 'documentSymbol':
      return symbols(await asking.request('textDocument/documentSymbol', { textDocument: { uri } }), uri)
    case 'workspaceSymbol':
      return symbols(await asking.request('workspace/symbol', { query: question.query ?? '' }), uri)
    case 'incomingCalls':
    case 'outgoingCalls':
      return calls(`callHierarchy/${operation}`, at(question), asking)
  }
}

function at({ operation, filePath, line, character }: Question): Lsp.TextDocumentPositionParams {
  if (line === undefined || character === undefined) throw new UserError(`${operation} needs line and character.`)
  return { textDocument: { uri: uriOf(filePath) }, position: { line: line - 1, character: character - 1 } }
}

async function locations(method: string, params: object, { request }: Asking): Promise<Finding[]> {
  const found = await request<Lsp.Location | (Lsp.Location | Lsp.LocationLink)[] | null>(method, params)
  return [found ?? []]
    .flat()
    .map((place) =>
      'uri' in place
        ? { uri: place.uri, position: place.range.start }
        : { uri: place.targetUri, position: place.targetSelectionRange.start },
    )
}

function symbols(found: AnySymbol[] | null | undefined, uri: string, prefix = ''): Finding[] {
  return (found ?? []).flatMap((symbol) => {
    const label = `${SYMBOL_KINDS[symbol.kind - 1] ?? 'symbol'} ${prefix}${symbol.name}`
    if (!('location' in symbol)) {
      const children = symbols(symbol.children, uri, `${prefix}${symbol.name}.`)
      return [{ uri, position: symbol.selectionRange.start, label }, ...children]
    }
    const { location } = symbol
    return { uri: location.uri, position: 'range' in location ? location.range.start : undefined, label }
  })
}

async function calls(method: string, params: object, asking: Asking): Promise<Finding[]> {
  type Call = Lsp.CallHierarchyIncomingCall | Lsp.CallHierarchyOutgoingCall
  const items = await asking.request<Lsp.CallHierarchyItem[] | null>('textDocument/prepareCallHierarchy', params)
  const item = items?.[0]
  if (!item) return []
  // What a function calls is part of its text, so a hidden function is the only finding, and is left out.
  if (!isReadable(item.uri, asking)) return [{ uri: item.uri }]
  return ((await asking.request<Call[] | null>(method, { item })) ?? [])
    .map((call) => ('from' in call ? call.from : call.to))
    .map(({ uri, selectionRange, name }) => ({ uri, position: selectionRange.start, label: name }))
}

/** A hover quotes the symbol's declaration, so it is withheld when that is in a file that may not be read. */
async function hover(question: Question, asking: Asking): Promise<string> {
  const params = at(question)
  const declarations = await locations('textDocument/definition', params, asking).catch(() => [])
  if (declarations.some(({ uri }) => !isReadable(uri, asking)))
    return 'This symbol is declared in a file that may not be read.'
  const found = await asking.request<Lsp.Hover | null>('textDocument/hover', params)
  const parts = [found?.contents ?? []].flat().map((part) => (typeof part === 'string' ? part : part.value))
  return parts.join('\n').trim() || 'Nothing found.'
}

function isReadable(uri: string, { mayRead }: Asking): boolean {
  const path = pathOf(uri)
  return path === undefined || mayRead(path)
}

function findingLines(findings: readonly Finding[], root: string): string[] {
  const texts = new Map<string, string[]>()
  const codeAt = (path: string, line: number): string => {
    if (!texts.has(path)) texts.set(path, readText(path, [])?.split('\n') ?? [])
    return texts.get(path)?.[line]?.trim() ?? ''
  }
  return findings.map(({ uri, position, label }, index) => {
    const path = pathOf(uri)
    const code = !label && path && position && index < MAX_FINDINGS ? codeAt(path, position.line) : ''
    return `${placeText(root, path ?? uri, position)} ${clip(label ?? code, MAX_LINE)}`
  })
}
