// How places in files are written for the model.
import { relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Position } from 'vscode-languageserver-protocol'
import { isInside } from '../../base/paths.ts'

/** `undefined` for a document that is no file, such as a class inside a jar. */
export function pathOf(uri: string): string | undefined {
  return uri.startsWith('file:') ? fileURLToPath(uri) : undefined
}

/** Lines and columns count from 1, as the Read tool shows them. */
export function placeText(root: string, path: string, position: Position | undefined): string {
  const shown = isInside(root, path) ? relative(root, path) : path
  return position ? `${shown}:${position.line + 1}:${position.character + 1}` : shown
}

export function limited(lines: readonly string[], limit: number): string {
  const rest = lines.length > limit ? [`… and ${lines.length - limit} more`] : []
  return [...lines.slice(0, limit), ...rest].join('\n')
}
