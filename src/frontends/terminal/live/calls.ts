// The tool calls that have begun and not ended, with their latest output.
import { count } from '../../../base/text.ts'
import type { ToolUseBlock } from '../../../models/types.ts'
import { callHeading, toolLabel } from '../entries/call.ts'
import { lastRows } from '../entries/output.ts'
import { indent } from '../layout.ts'
import { dim } from '../style.ts'
import type { Entry } from '../transcript.ts'

interface Running {
  name: string
  title: string
  output: string
  /** Calls made by the subagent that this call started. */
  steps: number
}

const OUTPUT_LINES = 5
const KEPT_CHARACTERS = 4000

export class LiveCalls {
  private readonly running = new Map<string, Running>()

  start({ id, name }: ToolUseBlock, title: string): void {
    this.running.set(id, { name, title, output: '', steps: 0 })
  }

  addOutput(callId: string, text: string): void {
    const call = this.running.get(callId)
    if (call) call.output = (call.output + text).slice(-KEPT_CHARACTERS)
  }

  addStep(callId: string, step: ToolUseBlock, title: string): void {
    const call = this.running.get(callId)
    if (call) call.steps++
    this.addOutput(callId, `${toolLabel(step.name)} ${title.split('\n', 1)[0]}\n`)
  }

  /** Returns the call's title, if it had begun. */
  end(callId: string): string | undefined {
    const title = this.running.get(callId)?.title
    this.running.delete(callId)
    return title
  }

  clear(): void {
    this.running.clear()
  }

  entries(): Entry[] {
    const lines = Math.ceil(OUTPUT_LINES / this.running.size)
    return [...this.running.values()].map(({ name, title, output, steps }) => ({
      spacing: 'listed',
      rows: (width) => [
        callHeading(dim('○'), name, title, steps > 0 ? count(steps, 'call') : undefined, width),
        ...indent(lastRows(output, lines, width - 2)),
      ],
    }))
  }
}
