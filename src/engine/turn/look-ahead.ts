// Overlaps a turn's two snapshots with the model's requests. The first starts once the reply has spelt out a
// command that will change files, and the last while the model reads what the latest change printed.
import { parseJson } from '../../base/schema.ts'
import type { StreamEvent } from '../../models/types.ts'
import { decide } from '../../permissions/decide.ts'
import type { Checkpoints } from '../../store/checkpoints/checkpoints.ts'
import type { Agent } from '../agent/agent.ts'
import { policyOf } from '../gate/policy.ts'
import { checkpointsOf, isUndoOn, worksAlone } from '../undo.ts'

/** Work is put off this long, because a reply that arrives all at once leaves nothing to overlap with. */
const DELAY_MS = 20
const WHOLE_COMMAND = /"command"\s*:\s*("(?:[^"\\]|\\.){1,10000}")/

/** Lasts for one request. */
export class LookAhead {
  private isOn: boolean
  private timer: NodeJS.Timeout | undefined
  /** The JSON so far of the Bash call that is being written. */
  private input: string | undefined
  /** Set once a command has started a snapshot. */
  private expecting: Checkpoints | undefined

  constructor(private readonly agent: Agent) {
    this.isOn = worksAlone(agent) && isUndoOn(agent)
    const { checkpoints } = agent.conversation
    if (checkpoints) this.soon(async () => (await checkpoints).expectEnd())
  }

  see({ type, content_block: block, delta }: StreamEvent): void {
    // A reply that starts again is a retry.
    if (type === 'message_start') this.expecting?.expectDelay()
    if (block) this.input = block.type === 'tool_use' && block.name === 'Bash' ? '' : undefined
    if (this.input === undefined || !delta?.partial_json) return
    this.input += delta.partial_json
    this.soon(() => this.weighCommand())
  }

  stop(): void {
    this.isOn = false
    clearTimeout(this.timer)
  }

  private async weighCommand(): Promise<void> {
    const command = parseJson(WHOLE_COMMAND.exec(this.input ?? '')?.[1] ?? '')
    if (typeof command !== 'string') return
    this.input = undefined
    const call = { tool: 'Bash', input: { command }, access: { kind: 'shell', command } } as const
    const { behavior, readOnly } = await decide(call, policyOf(this.agent))
    const mayRun = behavior === 'allow' || (behavior === 'ask' && this.agent.runtime.host.approve !== undefined)
    if (!mayRun || readOnly) return
    const checkpoints = await checkpointsOf(this.agent)
    // A snapshot from before the user's answer cannot be the turn's, but it can do the slow first reading.
    if (behavior === 'ask') return checkpoints.warm()
    if (!this.isOn) return
    this.expecting = checkpoints
    checkpoints.expectCommand()
  }

  private soon(job: () => Promise<void>): void {
    if (!this.isOn || this.timer) return
    this.timer = setTimeout(() => {
      this.timer = undefined
      // If this fails, the gate does the same work later and reports the cause.
      job().catch(() => {})
    }, DELAY_MS)
  }
}
