// What each tool call costs, and how that grows with the conversation.
import { hook, hooks } from '../../test/support/config.ts'
import { textOf } from '../../test/support/model/content.ts'
import type { ModelRequest } from '../../test/support/model/server.ts'
import { type Step, say, together } from '../../test/support/model/steps.ts'
import { hasReceipts, times } from '../fixtures.ts'
import { headlessOnly, inEveryInterface, perCall, type Task } from '../task.ts'
import type { Agent, Workload } from '../types.ts'

// The arithmetic keeps the receipt out of the command's own text.
const echoReceipt = (agent: Agent, i: number): Step => agent.shell(`echo "$((${i}))-ran"`)

const hasReceiptOfEach = (request: string, steps: number): boolean => hasReceipts(steps)(request)

function shellCalls(agent: Agent, count: number): Task {
  return { steps: times(count, (i) => echoReceipt(agent, i)), done: hasReceiptOfEach, figures: perCall }
}

export const workloads: Workload[] = [
  headlessOnly('100 shell calls', (_, agent) => shellCalls(agent, 100)),
  headlessOnly('1,000 shell calls', (_, agent) => shellCalls(agent, 1000)),
  headlessOnly('100 file reads', (world, { read }) => {
    if (!read) return
    const steps = times(100, (i) => {
      world.files({ [`f${i}.ts`]: `// ${i}-ran\n${'export const value = 1\n'.repeat(150)}` })
      return read(world.path(`f${i}.ts`))
    })
    return { steps, done: hasReceiptOfEach, figures: perCall }
  }),
  headlessOnly('100 calls, 4 hooks', (world, agent) => {
    if (!agent.readsClaudeSetup) return
    const commands = ['cat >/dev/null # a', 'cat >/dev/null # b']
    world.settings(hooks(hook('PreToolUse', 'Bash', commands), hook('PostToolUse', 'Bash', commands)))
    return shellCalls(agent, 100)
  }),
  ...inEveryInterface('1,000 MCP calls', (world, agent) => {
    const echo = agent.addMcpServer?.(world)
    if (!echo) return
    return {
      steps: times(1000, (i) => echo(String(i))),
      done: (request, steps) => new Set(request.match(/echo:\d+/g)).size === steps,
      figures: perCall,
    }
  }),
  ...inEveryInterface('20 parallel subagents', (_, agent) => {
    const { delegate } = agent
    if (!delegate) return
    return {
      steps: [together(...times(20, (i) => delegate(`SUBTASK_${i}`)))],
      // Claude Code's screen would otherwise send them to the background, whatever the call says.
      env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
      aside: (request) => answerSubagent(agent, request),
      done: hasReceipts(20),
      figures: ({ steps: [all = Number.NaN] }) => ({ 'ms for all': all }),
    }
  }),
]

/** Each subagent runs one command, and reports what it printed. */
function answerSubagent(agent: Agent, { format, body }: ModelRequest): Step | undefined {
  const texts = format.read(body).messages.map(({ content }) => textOf(content))
  const number = texts[0]?.match(/SUBTASK_(\d+)/)?.[1]
  if (!number) return
  const hasCalled = body.messages.some(({ role }: { role: string }) => role === 'assistant')
  return hasCalled ? say(texts.join().match(/\d+-ran/)?.[0] ?? 'failed') : echoReceipt(agent, Number(number))
}
