// A conversation on disk: Claude Code's JSONL layout, append-only, each entry naming its parent.
import { randomUUID } from 'node:crypto'
import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { messageOf } from '../base/errors.ts'
import type { JsonObject } from '../base/schema.ts'
import { VERSION } from '../base/version.ts'
import { makeFolder } from './make-folder.ts'

export interface TranscriptOptions {
  /** Nothing is written without `persist`, but hooks are still told the path. */
  path: string
  persist: boolean
  /** Fields that every entry carries, such as `sessionId` and `cwd`. */
  common: JsonObject
  /** The entry that the next one follows. */
  leaf?: string
  warn(text: string): void
}

const NEWLINE = 10

export class Transcript {
  readonly path: string
  private leaf: string | null
  private descriptor?: number
  /** Lines that a full or read-only disk has refused. They are tried again with the next one. */
  private unsaved: string[] = []

  constructor(private readonly options: TranscriptOptions) {
    this.path = options.path
    this.leaf = options.leaf ?? null
  }

  /** Returns once the system has the line, so a killed process loses nothing that it has reported. */
  append(entry: JsonObject & { uuid?: string }): string {
    const uuid = entry.uuid ?? randomUUID()
    const timestamp = new Date().toISOString()
    this.write({ parentUuid: this.leaf, ...this.options.common, version: VERSION, ...entry, uuid, timestamp })
    this.leaf = uuid
    return uuid
  }

  /** Begins a chain that readers do not follow back, as after compaction. */
  appendRoot(entry: JsonObject): void {
    this.append({ ...entry, parentUuid: null, logicalParentUuid: this.leaf })
  }

  /** Goes on from an earlier entry. What followed it stays in the file, as a branch. */
  branchFrom(uuid: string | null): void {
    this.leaf = uuid
    this.append({ type: 'system', subtype: 'rewind' })
  }

  /** A line outside the chain, such as a title. */
  write(line: JsonObject): void {
    if (!this.options.persist) return
    this.unsaved.push(`${JSON.stringify(line)}\n`)
    try {
      this.descriptor ??= this.open()
      for (; this.unsaved[0] !== undefined; this.unsaved.shift()) writeFileSync(this.descriptor, this.unsaved[0])
    } catch (error) {
      this.close()
      this.options.warn(`The conversation is not being saved to ${this.path}: ${causeOf(error)}`)
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor)
    this.descriptor = undefined
  }

  private open(): number {
    makeFolder(dirname(this.path), 0o700)
    const descriptor = openSync(this.path, 'a+', 0o600)
    // Half a line, left by a crash or a full disk, must not swallow the next one.
    if (!endsWithNewline(descriptor)) this.unsaved[0] = `\n${this.unsaved[0]}`
    return descriptor
  }
}

function endsWithNewline(descriptor: number): boolean {
  const { size } = fstatSync(descriptor)
  const last = Buffer.of(NEWLINE)
  if (size > 0) readSync(descriptor, last, 0, 1, size - 1)
  return last[0] === NEWLINE
}

function causeOf(error: unknown): string {
  return messageOf(error).replace(/, \w+( '.*')?$/, '')
}
