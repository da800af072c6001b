import { relative } from 'node:path'
import { absolutePath, isInside } from '../base/paths.ts'
import type { CallDescription, ToolContext } from './types.ts'

export function resolvePath(path: string, { workspace, home }: ToolContext): string {
  return absolutePath(path, workspace.cwd, home)
}

/** The shortest name that leads back to the same file. */
export function shownPath(path: string, { workspace }: ToolContext): string {
  if (!isInside(workspace.cwd, path)) return path
  return relative(workspace.cwd, path).replace(/^~/, './~') || '.'
}

export function withAbsoluteFile<Input extends { file_path: string }>(input: Input, context: ToolContext): Input {
  return { ...input, file_path: resolvePath(input.file_path, context) }
}

export function fileCall(kind: 'read' | 'edit', file: string, context: ToolContext): CallDescription {
  const path = resolvePath(file, context)
  return { title: shownPath(path, context), access: { kind, path } }
}
