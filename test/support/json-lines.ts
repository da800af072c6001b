import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { createInterface } from 'node:readline'

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into what another program has sent
export type Json = any

export function parseJsonLines(text: string): Json[] {
  const complete = text.split('\n').filter((line) => line.startsWith('{') && line.trimEnd().endsWith('}'))
  return complete.map((line) => JSON.parse(line))
}

export function sendJson(child: ChildProcessWithoutNullStreams, value: unknown): void {
  child.stdin.write(`${JSON.stringify(value)}\n`)
}

export function onJson(child: ChildProcessWithoutNullStreams, listener: (value: Json) => void): void {
  createInterface({ input: child.stdout }).on('line', (line) => listener(JSON.parse(line)))
}

/** One line of `--input-format stream-json`. */
export const userMessage = (content: unknown) => ({
  type: 'user',
  message: { role: 'user', content },
  parent_tool_use_id: null,
})
