// Edits of JSON text that leave every other byte alone: comments, order, spacing and line ends.
import type { Node } from 'jsonc-parser'

export type JsonPath = readonly (string | number)[]

/** Loaded on first use: well-formed files that nobody edits never need it. */
export function jsonc(): typeof import('jsonc-parser') {
  return require('jsonc-parser')
}

/** A space keeps every offset as it is in the file. */
export function blankByteOrderMark(text: string): string {
  return text.replace(/^\uFEFF/, ' ')
}

export function jsonNode(text: string, path: JsonPath): Node | undefined {
  const root = jsonc().parseTree(blankByteOrderMark(text), [], { allowTrailingComma: true })
  return root && jsonc().findNodeAtLocation(root, [...path])
}

export function jsonValue(text: string, path: JsonPath): unknown {
  const node = jsonNode(text, path)
  return node && jsonc().getNodeValue(node)
}

/** `undefined` removes the value. An index of -1 appends to a list. */
export function setJsonValue(text: string, path: JsonPath, value: unknown): string {
  if (value === undefined) return removeJsonValue(text, path)
  const [edit] = jsonc().modify(blankByteOrderMark(text), [...path], value, {})
  if (!edit) return text
  const rest = text.slice(edit.offset + edit.length)
  // A comment after the previous entry stays with that entry.
  const comment = (edit.content.startsWith(',') && /^[ \t]*\/\/.*\r?\n/.exec(rest)?.[0].slice(0, -1)) || ''
  const content = comment ? `,${comment}\n${edit.content.slice(1)}` : edit.content
  const tail = comment ? rest.slice(comment.trimEnd().length) : rest
  const edited = text.slice(0, edit.offset) + content + tail
  return /\n\s*\S/.test(text.trim()) || text.trim() === '{}' ? layOut(edited, edit.offset, content.length) : edited
}

export function renameJsonKey(text: string, path: JsonPath, name: string): string {
  const key = jsonNode(text, path)?.parent?.children?.[0]
  return key ? splice(text, key.offset, key.offset + key.length, JSON.stringify(name)) : text
}

function layOut(text: string, offset: number, length: number): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const options = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.startsWith('\t') ? 1 : indent.length }
  // One character more on each side, so that an entry put into `{}` or `[]` gets a line of its own.
  const before = /[{[]/.test(text[offset - 1] ?? '') ? 1 : 0
  const range = { offset: offset - before, length: length + 2 * before }
  return jsonc().applyEdits(text, jsonc().format(blankByteOrderMark(text), range, options))
}

/** The library's own removal takes neighbouring comments along, and breaks a list written on one line. */
function removeJsonValue(text: string, path: JsonPath): string {
  const node = jsonNode(text, path)
  const entry = node?.parent?.type === 'property' ? node.parent : node
  const siblings = entry?.parent?.children
  if (!entry || !siblings) return text
  const start = text.slice(0, entry.offset).replace(/\r?\n[ \t]*$/, '').length
  const end = entry.offset + entry.length
  const from = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(end)) ? start : entry.offset
  const ownComma = commaAfter(text, entry)
  if (ownComma !== undefined) return splice(splice(text, ownComma, ownComma + 1), from, end)
  const previous = siblings[siblings.indexOf(entry) - 1]
  const comma = previous && commaAfter(text, previous)
  const shortened = splice(text, from, end)
  return comma === undefined ? shortened : splice(shortened, comma, comma + 1)
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = jsonc().createScanner(text, true)
  scanner.setPosition(node.offset + node.length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

function splice(text: string, start: number, end: number, insertion = ''): string {
  return text.slice(0, start) + insertion + text.slice(end)
}
