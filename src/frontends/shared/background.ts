import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '../../engine/session/session.ts'

const GRACE_MS = 5000
const POLL_MS = 20

/** Waits a few seconds for background commands, so that one that is nearly done is not cut off in the middle of a write. */
export async function letCommandsFinish({ runtime }: Session, isInterrupted: () => boolean): Promise<void> {
  const deadline = performance.now() + GRACE_MS
  while (runtime.main.tasks.running('local_bash').length > 0 && !isInterrupted() && performance.now() < deadline) {
    await sleep(POLL_MS)
  }
}
