// How subcommands print and ask.
import { createInterface } from 'node:readline/promises'
import { printable } from '../base/text.ts'

export function say(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

export function sayJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)
}

/** `undefined` when there is nobody to ask. */
export async function ask(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return undefined
  const lines = createInterface({ input: process.stdin, output: process.stdout })
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')))
  const answer = await Promise.race([lines.question(`${printable(question)} [y/N] `).catch(() => ''), closed])
  lines.close()
  return /^y(es)?$/i.test(answer.trim())
}
