// Keeps a server's open documents equal to the files on disk, whichever tool changed them.
import { pathToFileURL } from 'node:url'
import { UserError } from '../../base/errors.ts'
import { readText } from '../../setup/reading/files.ts'
import type { Problem } from '../../setup/types.ts'
import type { Connection } from './connection.ts'

const MAX_OPEN = 20

export function uriOf(path: string): string {
  return pathToFileURL(path).href
}

export class Documents {
  private readonly connection: Connection
  private readonly languageOf: (path: string) => string | undefined
  /** Path to text, least recently used first. */
  private readonly open = new Map<string, string>()
  private version = 0

  constructor(connection: Connection, languageOf: (path: string) => string | undefined) {
    this.connection = connection
    this.languageOf = languageOf
  }

  /** Most recently used first. */
  paths(): string[] {
    return [...this.open.keys()].reverse()
  }

  /** Opens the file, and brings every other open one up to date. */
  use(path: string): void {
    const problems: Problem[] = []
    const text = readText(path, problems)
    if (text === undefined) throw new UserError(`${path}: ${problems[0]?.message ?? 'There is no such file.'}`)
    const others = this.paths().filter((other) => other !== path)
    for (const [age, other] of others.entries()) this.set(other, age < MAX_OPEN - 1 ? readText(other, []) : undefined)
    this.set(path, text)
    this.open.delete(path)
    this.open.set(path, text)
  }

  private set(path: string, text: string | undefined): void {
    const before = this.open.get(path)
    if (text === before) return
    const textDocument = { uri: uriOf(path), version: ++this.version }
    if (text === undefined) {
      this.open.delete(path)
      this.connection.notify('textDocument/didClose', { textDocument })
      return
    }
    this.open.set(path, text)
    if (before === undefined) {
      const languageId = this.languageOf(path)
      this.connection.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId, text } })
    } else this.connection.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
    // Some servers check a file only when it is saved.
    this.connection.notify('textDocument/didSave', { textDocument })
  }
}
