// Tells a user who is looking elsewhere what the agent needs: the window's title, and the Notification hooks.
import { basename } from 'node:path'
import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session.ts'
import type { Screen } from './screen.ts'

const IDLE_MS = 60_000

export class Attention {
  private idleTimer?: NodeJS.Timeout

  constructor(
    private readonly session: Session,
    private readonly screen: Screen,
  ) {
    this.setTitle()
  }

  take({ type, subagent }: EngineEvent): void {
    if (subagent) return
    if (type === 'turn_start' || type === 'tool_end') this.setTitle('working')
    if (type !== 'turn_start' && type !== 'turn_end') return
    this.userIsBack()
    if (type === 'turn_start') return
    this.setTitle()
    this.idleTimer = setTimeout(
      () => void this.session.notify('idle_prompt', 'Reins is waiting for your input'),
      IDLE_MS,
    )
  }

  call(type: string, message: string): void {
    this.setTitle('needs you')
    void this.session.notify(type, message)
  }

  userIsBack(): void {
    clearTimeout(this.idleTimer)
  }

  private setTitle(state?: string): void {
    const { title, cwd } = this.session.status()
    this.screen.setTitle(`${title ?? basename(cwd)} · Reins${state ? ` (${state})` : ''}`)
  }
}
