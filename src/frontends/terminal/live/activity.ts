// The row that says what the agent is busy with. Its clock is the only timer that repeats, and it runs only in a turn.

import { charactersIn } from '../../../base/text.ts'
import type { EngineEvent } from '../../../engine/events.ts'
import type { HookRun } from '../../../extensions/hooks/types.ts'
import type { StreamEvent } from '../../../models/types.ts'
import { toolLabel } from '../entries/call.ts'
import { duration, shortNumber } from '../format.ts'
import { dotted, oneLine, shorten } from '../layout.ts'
import { accent, dim } from '../style.ts'

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const TICK_MS = 100
const WORTH_COUNTING = 200
const WORKING = 'Working'
/** A hook that is done sooner would only make the row flicker. */
const SLOW_HOOK_MS = 250

export class Activity {
  private label = WORKING
  private startedAt = 0
  private characters = 0
  private clock?: NodeJS.Timeout
  private readonly hooks = new Map<string, { run: HookRun; since: number }>()

  constructor(private readonly onTick: () => void) {}

  take(event: EngineEvent): void {
    switch (event.type) {
      case 'turn_start':
        this.label = WORKING
        this.startedAt = Date.now()
        this.characters = 0
        this.clock ??= setInterval(this.onTick, TICK_MS)
        break
      case 'stream':
        this.label = labelFor(event.event) ?? this.label
        this.characters += lengthOf(event.event)
        break
      case 'retry':
        this.label = `Retrying (${event.attempt} of ${event.maxRetries})`
        break
      case 'compacting':
        this.label = 'Compacting the conversation'
        break
      case 'reply':
      case 'compacted':
        this.label = WORKING
        break
      case 'hook':
        if (event.run.result) this.hooks.delete(event.run.id)
        else this.hooks.set(event.run.id, { run: event.run, since: Date.now() })
        break
      case 'turn_end':
        clearInterval(this.clock)
        this.clock = undefined
        this.hooks.clear()
    }
  }

  rows(width: number): string[] {
    if (!this.clock) return []
    const elapsed = Date.now() - this.startedAt
    const frame = FRAMES.charAt(Math.floor(elapsed / TICK_MS) % FRAMES.length)
    const tokens = Math.round(this.characters / charactersIn(1))
    const hint = dim(
      dotted(duration(elapsed), tokens >= WORTH_COUNTING && `${shortNumber(tokens)} tokens`, 'esc to interrupt'),
    )
    return [shorten(`${accent(frame)} ${shorten(this.slowHook() ?? this.label, width - 30)}  ${hint}`, width)]
  }

  private slowHook(): string | undefined {
    const run = [...this.hooks.values()].find(({ since }) => Date.now() - since > SLOW_HOOK_MS)?.run
    return run && oneLine(run.statusMessage ?? `${run.event} hook: ${run.label}`)
  }
}

function lengthOf({ delta }: StreamEvent): number {
  return (delta?.text ?? delta?.thinking ?? delta?.partial_json ?? '').length
}

function labelFor({ content_block: block }: StreamEvent): string | undefined {
  if (block?.type === 'tool_use') return `Preparing ${toolLabel(block.name)}`
  return block && (block.type === 'text' ? 'Writing' : 'Thinking')
}
