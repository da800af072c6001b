// Starts the warden, the process that holds the sandbox runtime, and sends it requests.
import type { ChildProcess } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import type { Env } from '../../base/env.ts'
import { releaseGroup, startGroup } from '../../base/process.ts'

export type Order = { type: 'wrap'; commandLine: string; config: SandboxRuntimeConfig } | { type: 'release' }
export type ToWarden = (Order & { id: number }) | { type: 'host'; host: string; allowed: boolean }
export type FromWarden = { type: 'done' | 'failed'; id: number; text: string } | { type: 'host'; host: string }

/** Beside the folder of chunks in the build. */
const PROGRAM = '../sandbox/warden.mjs'

export class Warden {
  private readonly child: ChildProcess
  private readonly ended: Promise<void>
  private readonly pending = new Map<number, { done(text: string): void; failed(error: Error): void }>()
  private lastId = 0

  constructor(cwd: string, env: Env, askHost: (host: string) => Promise<boolean>) {
    const program = fileURLToPath(new URL(PROGRAM, import.meta.url))
    this.child = startGroup(process.execPath, [program], { cwd, env, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
    // Killing it would leave its placeholders in the project. It tidies up and ends once the channel closes.
    releaseGroup(this.child)
    this.ended = new Promise<void>((resolve) => this.child.on('exit', () => resolve()).on('error', () => resolve()))
    this.child.on('message', async (message: FromWarden) => {
      if (message.type === 'host')
        return this.send({ ...message, allowed: await askHost(message.host).catch(() => false) })
      const waiting = this.pending.get(message.id)
      this.pending.delete(message.id)
      if (message.type === 'done') waiting?.done(message.text)
      else waiting?.failed(new Error(message.text))
    })
    this.ended.then(() => this.failPending())
  }

  request(order: Order): Promise<string> {
    return new Promise((done, failed) => {
      this.pending.set(++this.lastId, { done, failed })
      this.send({ ...order, id: this.lastId })
    })
  }

  close(): Promise<void> {
    if (this.child.connected) this.child.disconnect()
    return this.ended
  }

  private send(message: ToWarden): void {
    this.child.send(message, (error) => error && this.failPending())
  }

  private failPending(): void {
    for (const { failed } of this.pending.values()) failed(new Error('The sandbox has stopped, so nothing ran.'))
    this.pending.clear()
  }
}
