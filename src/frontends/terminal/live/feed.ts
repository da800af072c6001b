// Turns the engine's events into transcript entries, and into the live rows for what is not finished.
import type { Ending, EngineEvent, TurnResult } from '../../../engine/events.ts'
import type { Setup } from '../../../setup/types.ts'
import type { Task } from '../../../tools/tasks.ts'
import { answerEntries } from '../entries/answer.ts'
import { callEntry } from '../entries/call.ts'
import { noticeEntry } from '../entries/notice.ts'
import { titleFromInput } from '../entries/stored.ts'
import { duration, shortNumber } from '../format.ts'
import { oneLine } from '../layout.ts'
import type { Entry, Transcript } from '../transcript.ts'
import { LiveCalls } from './calls.ts'
import { LiveReply } from './reply.ts'

const LONG_TURN_MS = 30_000

export class Feed {
  private readonly reply: LiveReply
  private readonly calls = new LiveCalls()

  constructor(
    private readonly transcript: Transcript,
    private readonly setup: () => Setup,
  ) {
    this.reply = new LiveReply(transcript)
  }

  take(event: EngineEvent): void {
    if (event.subagent && event.type !== 'notice') {
      if (event.type === 'tool_start') this.calls.addStep(event.subagent.callId, event.call, event.title)
      return
    }
    this.follow(event)
    for (const entry of this.entriesFor(event)) this.transcript.add(entry)
  }

  rows(width: number, showsCalls: boolean): string[] {
    return this.transcript.preview([...this.reply.entries(), ...(showsCalls ? this.calls.entries() : [])], width)
  }

  private follow(event: EngineEvent): void {
    if (event.type === 'stream')
      this.reply.take(
        event.event,
        this.setup().hooks.some((hook) => hook.event === 'MessageDisplay'),
      )
    if (event.type === 'reply') this.reply.finish(event.reply, event.displayText)
    if (event.type === 'retry' || event.type === 'turn_end') this.reply.end()
    if (event.type === 'tool_start') this.calls.start(event.call, event.title)
    if (event.type === 'tool_output') this.calls.addOutput(event.callId, event.text)
    if (event.type === 'turn_end') this.calls.clear()
  }

  private entriesFor(event: EngineEvent): Entry[] {
    switch (event.type) {
      case 'tool_end': {
        const title = this.calls.end(event.call.id) ?? titleFromInput(event.call, this.setup().places)
        return [callEntry(event.call, title, event.result)]
      }
      case 'notice':
        return [noticeEntry(event.level, event.text)]
      case 'retry':
        return [noticeEntry('warning', `${event.failure.message} Retrying in ${Math.ceil(event.delayMs / 1000)}s.`)]
      case 'task':
        return taskEntries(event.task)
      case 'compacted':
        return [noticeEntry('info', `${shortNumber(event.tokensBefore)} tokens of conversation became a summary.`)]
      case 'turn_end':
        return closingEntries(event.result)
      default:
        return []
    }
  }
}

function taskEntries({ status, description }: Task): Entry[] {
  if (status === 'running') return []
  return [noticeEntry(status === 'failed' ? 'warning' : 'info', `Background task ${status}: ${oneLine(description)}`)]
}

function closingEntries({ ending, steps, durationMs }: TurnResult): Entry[] {
  if (ending.reason !== 'completed') return ending.text ? [noticeEntry(levelOf(ending), ending.text)] : []
  // A skill that ran in a subagent has an answer that was never streamed.
  if (steps === 0) return answerEntries(ending.text)
  return durationMs > LONG_TURN_MS ? [noticeEntry('info', `Done in ${duration(durationMs)}.`)] : []
}

function levelOf(ending: Ending): 'result' | 'warning' | 'error' {
  if (ending.reason === 'local') return ending.failed ? 'error' : 'result'
  return ending.reason === 'api_error' || ending.reason === 'crashed' ? 'error' : 'warning'
}
