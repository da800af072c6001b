// What each tool call costs, and how that grows with the conversation.
import { hook, hooks } from '../../test/support/config.ts'
import { textOf } from '../../test/support/model/content.ts'
import type { ModelRequest } from '../../test/support/model/server.ts'
import { type Step, say, together } from '../../test/support/model/steps.ts'
import type { World } from '../../test/support/world.ts'
import { hasReceipts, times } from '../fixtures.ts'
import { headless, perCall } from '../headless.ts'
import type { Agent, Trial, Workload } from '../types.ts'

// The arithmetic keeps the receipt out of the command's own text.
const echoReceipt = (agent: Agent, i: number): Step => agent.shell(`echo "$((${i}))-ran"`)

function shellCalls(world: World, agent: Agent, count: number): Trial {
  const steps = times(count, (i) => echoReceipt(agent, i))
  return headless(world, agent, { steps, done: hasReceipts(count), figures: perCall })
}

export const workloads: Workload[] = [
  { name: '100 shell calls', prepare: (world, agent) => shellCalls(world, agent, 100) },
  { name: '1000 shell calls', prepare: (world, agent) => shellCalls(world, agent, 1000) },
  {
    name: '100 file reads',
    prepare(world, agent) {
      const { read } = agent
      if (!read) return
      const steps = times(100, (i) => {
        world.files({ [`f${i}.ts`]: `// ${i}-ran\n${'export const value = 1\n'.repeat(150)}` })
        return read(world.path(`f${i}.ts`))
      })
      return headless(world, agent, { steps, done: hasReceipts(100), figures: perCall })
    },
  },
  {
    name: '100 calls, 4 hooks',
    prepare(world, agent) {
      if (!agent.readsClaudeSetup) return
      const commands = ['cat >/dev/null # a', 'cat >/dev/null # b']
      world.settings(hooks(hook('PreToolUse', 'Bash', commands), hook('PostToolUse', 'Bash', commands)))
      return shellCalls(world, agent, 100)
    },
  },
  {
    name: '1000 MCP calls',
    prepare(world, agent) {
      const echo = agent.addMcpServer?.(world)
      if (!echo) return
      return headless(world, agent, {
        steps: times(1000, (i) => echo(String(i))),
        done: (request) => new Set(request.match(/echo:\d+/g)).size === 1000,
        figures: perCall,
      })
    },
  },
  {
    name: '20 parallel subagents',
    prepare(world, agent) {
      const { delegate } = agent
      if (!delegate) return
      return headless(world, agent, {
        steps: [together(...times(20, (i) => delegate(`SUBTASK_${i}`)))],
        aside: (request) => answerSubagent(agent, request),
        done: hasReceipts(20),
        figures: ({ steps: [all = Number.NaN] }) => ({ 'ms for all': all }),
      })
    },
  },
]

/** Each subagent runs one command, and reports what it printed. */
function answerSubagent(agent: Agent, { format, body }: ModelRequest): Step | undefined {
  const texts = format.read(body).messages.map(({ content }) => textOf(content))
  const number = texts[0]?.match(/SUBTASK_(\d+)/)?.[1]
  if (!number) return
  const hasCalled = body.messages.some(({ role }: { role: string }) => role === 'assistant')
  return hasCalled ? say(texts.join().match(/\d+-ran/)?.[0] ?? 'failed') : echoReceipt(agent, Number(number))
}
