import { closeSync, openSync, writeFileSync } from 'node:fs'
import { messageOf } from '../../base/errors.ts'

const MAX_FILE_BYTES = 64 * 1024 * 1024
/** Kept in memory of each end. It is enough for the longest output that may be shown whole. */
const KEPT_BYTES = 512 * 1024

/** What a command prints. Memory holds its start and its end; a file holds the first 64 MiB once it is long. */
export class Output {
  size = 0
  path: string | undefined
  private readonly head: Buffer[] = []
  private readonly tail: Buffer[] = []
  private tailSize = 0
  private fd: number | undefined
  private saveFault: string | undefined

  constructor(private readonly newPath: () => string) {}

  add(chunk: Buffer): void {
    if (this.size < KEPT_BYTES) this.head.push(chunk)
    else {
      this.save()
      this.tail.push(chunk)
      this.tailSize += chunk.length
      while (this.tailSize > KEPT_BYTES) this.tailSize -= this.tail.shift()?.length ?? 0
    }
    if (this.fd !== undefined) this.append(this.fd, chunk)
    this.size += chunk.length
  }

  /** From now on the output goes to a file too. A full disk or a read-only home costs only the file. */
  save(): void {
    if (this.path || this.saveFault) return
    try {
      const path = this.newPath()
      this.fd = openSync(path, 'w', 0o600)
      this.path = path
      writeFileSync(this.fd, Buffer.concat(this.head))
    } catch (error) {
      this.giveUp(error)
    }
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd)
    this.fd = undefined
  }

  firstLine(): string {
    return Buffer.concat(this.head).toString().split('\n', 1)[0] ?? ''
  }

  /** All of it if it fits in `limit` characters, or else `excerptChars` from its two ends. */
  text(limit: number, excerptChars = limit): string {
    const kept = Buffer.concat([...this.head, ...this.tail]).toString()
    if (kept.length <= limit && this.tail.length === 0) return kept
    this.save()
    this.close()
    const half = Math.ceil(Math.min(limit, excerptChars) / 2)
    const gap = `[… output truncated: ${this.size} bytes in all. ${this.whereabouts()} …]`
    return `${kept.slice(0, half)}\n${gap}\n${kept.slice(-half)}`.toWellFormed()
  }

  whereabouts(): string {
    if (this.saveFault) return `The output could not be saved: ${this.saveFault}`
    return `${this.size > MAX_FILE_BYTES ? 'The first 64 MiB are' : 'The output is'} saved in ${this.path}`
  }

  private append(fd: number, chunk: Buffer): void {
    try {
      writeFileSync(fd, chunk.subarray(0, MAX_FILE_BYTES - this.size))
      if (this.size + chunk.length >= MAX_FILE_BYTES) this.close()
    } catch (error) {
      this.giveUp(error)
    }
  }

  private giveUp(error: unknown): void {
    this.saveFault = messageOf(error)
    this.close()
  }
}
