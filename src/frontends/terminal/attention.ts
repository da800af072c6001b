// Tells a user who is looking elsewhere what the agent needs: the window's title, and the Notification hooks.
import { basename } from 'node:path'
import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import type { Screen } from './screen.ts'

const IDLE_MS = 60_000
const UNANSWERED_MS = 6000

export class Attention {
  private idleTimer?: NodeJS.Timeout

  constructor(
    private readonly session: Session,
    private readonly screen: Screen,
  ) {
    this.setTitle()
  }

  take({ type, subagent }: EngineEvent): void {
    if (subagent || (type !== 'turn_start' && type !== 'turn_end')) return
    this.userIsBack()
    this.setTitle()
    if (type === 'turn_end')
      this.idleTimer = this.notifyAfter(IDLE_MS, 'idle_prompt', 'Reins is waiting for your input')
  }

  /** Someone who answers at once needs no notification. */
  async during<T>(type: string, message: string, answer: Promise<T>): Promise<T> {
    const timer = this.notifyAfter(type === 'permission_prompt' ? UNANSWERED_MS : 0, type, message)
    this.setTitle('needs you')
    try {
      return await answer
    } finally {
      clearTimeout(timer)
      this.setTitle()
    }
  }

  userIsBack(): void {
    clearTimeout(this.idleTimer)
  }

  private notifyAfter(delayMs: number, type: string, message: string): NodeJS.Timeout {
    return setTimeout(() => void this.session.notify(type, message), delayMs)
  }

  private setTitle(state: string | false = this.session.isBusy && 'working'): void {
    const { title, cwd } = this.session.status()
    this.screen.setTitle(`${title ?? basename(cwd)} · Reins${state ? ` (${state})` : ''}`)
  }
}
