import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from '../../setup/reading/files.ts'

/** Each hook has a `CLAUDE_ENV_FILE` of its own, so that one which overwrites it costs the others nothing. */
export class EnvFiles {
  /** All of them in one script, once any holds something. */
  combined?: string
  private readonly files = new Map<unknown, string>()

  constructor(private readonly folder: () => string) {}

  fileFor(hookKey: unknown): string {
    const file = this.files.get(hookKey) ?? join(this.folder(), `hook-env-${this.files.size + 1}.sh`)
    if (!this.files.has(hookKey)) writeFileSync(file, '', { mode: 0o600 })
    this.files.set(hookKey, file)
    return file
  }

  combine(): void {
    const scripts = [...this.files.values()].map((file) => readText(file, [])?.trim()).filter(Boolean)
    this.combined = scripts.length > 0 ? join(this.folder(), 'hook-env.sh') : undefined
    if (this.combined) writeFileSync(this.combined, `${scripts.join('\n')}\n`, { mode: 0o600 })
  }
}
