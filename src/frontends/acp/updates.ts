// The engine's events, and a stored conversation, as the protocol's updates.

import { resolve } from 'node:path'
import type { SessionUpdate } from '@agentclientprotocol/sdk'
import type { Item } from '../../engine/conversation/history.ts'
import { type EngineEvent, isFailure } from '../../engine/events.ts'
import type { Block, StreamEvent, ToolUseBlock } from '../../models/types.ts'
import type { ToolResult } from '../../tools/types.ts'
import { warningOf } from '../shared/diagnostics.ts'
import { describeCall, resultContent } from './calls.ts'

type Speaker = 'user_message_chunk' | 'agent_message_chunk' | 'agent_thought_chunk'

export class Updates {
  /** The running calls as `tool_start` gave them, which is with absolute paths. */
  private readonly running = new Map<string, ToolUseBlock>()
  private hasReplied = false

  of(event: EngineEvent): SessionUpdate[] {
    switch (event.type) {
      case 'stream':
        return event.subagent ? [] : streamed(event.event)
      case 'tool_start':
        this.running.set(event.call.id, event.call)
        return [started(event.call, event.title)]
      case 'tool_end': {
        const call = this.running.get(event.call.id)
        this.running.delete(event.call.id)
        return call ? [ended(call, event.result)] : [started(event.call), ended(event.call, event.result)]
      }
      case 'retry':
      case 'notice':
        return [aside(warningOf(event) ?? '')]
      case 'compacted':
        return event.subagent || event.trigger === 'manual'
          ? []
          : [aside('The conversation was replaced with a summary.')]
      case 'turn_start':
      case 'reply':
        if (!event.subagent) this.hasReplied = event.type === 'reply'
        return []
      case 'turn_end': {
        // A built-in command, a skill that ran in a subagent or a hook that stopped the turn: nothing was streamed.
        const { ending } = event.result
        const isUnsaid = ending.reason === 'hook_stopped' || (!this.hasReplied && !isFailure(ending))
        return isUnsaid && ending.text ? [chunk('agent_message_chunk', ending.text)] : []
      }
      default:
        return []
    }
  }
}

export function replayUpdates(items: readonly Item[], cwd: string): SessionUpdate[] {
  const calls = new Map<string, ToolUseBlock>()
  const updatesOf = (block: Block, kind: Item['kind']): SessionUpdate | undefined => {
    if (block.type === 'text' && kind === 'reply') return chunk('agent_message_chunk', block.text)
    if (block.type === 'text' && kind === 'prompt') return chunk('user_message_chunk', block.text)
    if (block.type === 'thinking') return chunk('agent_thought_chunk', block.thinking)
    if (block.type === 'tool_use') {
      const call = withFullPath(block, cwd)
      calls.set(call.id, call)
      return started(call)
    }
    if (block.type !== 'tool_result') return undefined
    const call = calls.get(block.tool_use_id)
    return call && ended(call, { content: block.content, isError: block.is_error })
  }
  return items.flatMap(({ kind, message }) =>
    kind === 'summary'
      ? aside('What came before this was replaced with a summary.')
      : message.content.flatMap((block) => updatesOf(block, kind) ?? []),
  )
}

/** A stored call has the path as the model wrote it, and the protocol takes only full ones. */
function withFullPath(call: ToolUseBlock, cwd: string): ToolUseBlock {
  const { file_path } = call.input
  return typeof file_path === 'string'
    ? { ...call, input: { ...call.input, file_path: resolve(cwd, file_path) } }
    : call
}

function streamed({ delta }: StreamEvent): SessionUpdate[] {
  if (delta?.text) return [chunk('agent_message_chunk', delta.text)]
  return delta?.thinking ? [chunk('agent_thought_chunk', delta.thinking)] : []
}

function started(call: ToolUseBlock, title?: string): SessionUpdate {
  return { sessionUpdate: 'tool_call', ...describeCall(call, title), status: 'in_progress' }
}

function ended(call: ToolUseBlock, result: ToolResult): SessionUpdate {
  const status = result.isError ? 'failed' : 'completed'
  return { sessionUpdate: 'tool_call_update', toolCallId: call.id, status, content: resultContent(call, result) }
}

function chunk(sessionUpdate: Speaker, text: string): SessionUpdate {
  return { sessionUpdate, content: { type: 'text', text } }
}

/** A message from Reins itself, quoted so that it is not taken for the model's. */
function aside(text: string): SessionUpdate {
  return chunk('agent_message_chunk', `\n\n${text.replace(/^/gm, '> ')}\n\n`)
}
