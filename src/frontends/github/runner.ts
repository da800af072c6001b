// What the action tells the runner: log lines, annotations and outputs.
import { randomUUID } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import type { Env } from '../../base/env.ts'
import { printable } from '../../base/text.ts'
import type { Redact } from './secrets.ts'

export class Runner {
  /** Replaced once the secrets are known. */
  redact: Redact = (text) => text

  constructor(readonly env: Env) {}

  /** The runner obeys a line that begins with `::` or holds `##[`, so no text may make one. */
  log(text: string): void {
    const lines = printable(this.redact(text)).replaceAll('##[', '## [').split('\n')
    process.stdout.write(lines.map((line) => `| ${line}\n`).join(''))
  }

  annotate(level: 'notice' | 'warning' | 'error', text: string): void {
    process.stdout.write(`::${level}::${printable(this.redact(text)).replace(/[%\n]/g, encodeURIComponent)}\n`)
  }

  output(name: string, value: string): void {
    const end = randomUUID()
    this.append('GITHUB_OUTPUT', `${name}<<${end}\n${this.redact(value)}\n${end}`)
  }

  summarise(markdown: string): void {
    this.append('GITHUB_STEP_SUMMARY', markdown)
  }

  private append(variable: string, text: string): void {
    const file = this.env[variable]
    if (file) appendFileSync(file, `${text}\n`)
  }
}
