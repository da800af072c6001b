// Node gives a child a socket where a pipe is asked for, and Linux cannot open a socket by name, so the
// common `echo … >/dev/stderr` would fail. Node cannot make a true pipe, so we keep nameless FIFOs and reuse them.
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { run } from '../../base/process.ts'

export interface Pipe {
  reader: Socket
  /** A descriptor for the child. The caller closes it. */
  writer: number
}

const READ_WITHOUT_WAITING = constants.O_RDONLY | constants.O_NONBLOCK
/** Descriptors of FIFOs that are empty, and that nobody writes to. */
const idle: number[] = []
let available = process.platform === 'linux'

/** `undefined` where there is no need or no way, and a socket has to do. */
export async function openPipe(env: Env): Promise<Pipe | undefined> {
  if (!available) return undefined
  try {
    return connect(idle.pop() ?? (await makeFifo(env)))
  } catch {
    available = false
    return undefined
  }
}

function connect(fifo: number): Pipe {
  const path = `/proc/self/fd/${fifo}`
  const fd = openSync(path, READ_WITHOUT_WAITING)
  const writer = openSync(path, constants.O_WRONLY)
  const reader = new Socket({ fd, readable: true, writable: false })
  reader.on('close', () => (reader.readableEnded ? idle.push(fifo) : closeSync(fifo)))
  return { reader, writer }
}

async function makeFifo(env: Env): Promise<number> {
  const folder = mkdtempSync(join(env.TMPDIR || '/tmp', 'reins-'))
  try {
    await run('mkfifo', ['pipe'], { cwd: folder, env: { PATH: '/usr/bin:/bin' } })
    return openSync(join(folder, 'pipe'), READ_WITHOUT_WAITING)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
