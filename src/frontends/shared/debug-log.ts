// `--debug` and `--debug-file`: a line for each request, call, hook and task.
import { appendFileSync } from 'node:fs'
import { clip, printable } from '../../base/text.ts'
import type { EngineEvent } from '../../engine/events.ts'
import { textOf } from '../../models/blocks.ts'
import { complain } from './diagnostics.ts'

export interface DebugOptions {
  debug?: boolean
  debugFile?: string
}

export function logForDebugging(event: EngineEvent, { debug, debugFile }: DebugOptions): void {
  const text = debug || debugFile ? debugText(event) : undefined
  if (!text) return
  const line = `[${(performance.now() / 1000).toFixed(3)}]${event.subagent ? ` [${event.subagent.type}]` : ''} ${text}`
  if (debugFile) appendFileSync(debugFile, `${printable(line)}\n`, { mode: 0o600 })
  else complain(line)
}

function debugText(event: EngineEvent): string | undefined {
  switch (event.type) {
    case 'reply': {
      const { model, stopReason, usage } = event.reply
      return `reply from ${model.name}: ${stopReason}, ${usage.input_tokens} tokens in, ${usage.cache_read_input_tokens} cached, ${usage.output_tokens} out`
    }
    case 'tool_start':
      return `call ${event.call.name}: ${clip(event.title, 200)}`
    case 'tool_end':
      return `${event.call.name} ${event.result.isError ? `failed: ${clip(textOf(event.result.content), 200)}` : 'done'}`
    case 'hook': {
      const { event: name, subject, label, origin, result } = event.run
      const hook = `hook ${name}${subject ? `:${subject}` : ''} (${origin.file}${origin.line ? `:${origin.line}` : ''}) ${label}`
      if (!result) return `${hook}: matched`
      const exit = result.exitCode === undefined ? '' : `, exit ${result.exitCode}`
      return `${hook}: ${result.verdict}${exit}, ${Math.round(result.durationMs)} ms ${clip(result.stdout + result.stderr, 500)}`.trimEnd()
    }
    case 'task':
      return `task ${event.task.id} (${event.task.description}): ${event.task.status}`
    case 'compacted':
      return `compacted ${event.tokensBefore} tokens (${event.trigger})`
    case 'turn_end':
      return `turn ended: ${event.result.ending.reason}`
    default:
      return undefined
  }
}
