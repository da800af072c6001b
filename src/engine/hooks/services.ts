// Gives the hook runner the models, agents and servers that its handlers need.
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { toolsNamed } from '../../extensions/agents/builtin.ts'
import { HookRunner } from '../../extensions/hooks/runner.ts'
import type { AgentDefinition } from '../../setup/types.ts'
import { askOnce } from '../agent/ask-once.ts'
import { hookEnvOf } from '../session/child-env.ts'
import { type Runtime, warn } from '../session/runtime.ts'

const JUDGE: AgentDefinition = {
  name: 'hook',
  description: '',
  prompt:
    'You check one condition for an automated hook. Look at the evidence with your tools, change nothing, and then give your verdict.',
  disallowedTools: toolsNamed('Agent', 'Skill', 'Write', 'Edit', 'NotebookEdit'),
  permissionMode: 'dontAsk',
  maxTurns: 50,
  skills: [],
  mcpServers: [],
  hooks: [],
  omitInstructions: true,
  origin: { scope: 'builtin', file: 'agent hook' },
}

export function startHookRunner(runtime: Runtime): HookRunner {
  const runner = new HookRunner({
    singleTask: runtime.options.oneShot,
    setup: () => runtime.setup,
    env: () => hookEnvOf(runtime),
    outputDir: () => runtime.main.conversation.outputDir(),
    askModel: (system, prompt, model, signal) => askOnce(runtime.main, { system, prompt, model, signal }),
    askAgent: (prompt, schema, model, signal) => askJudge(runtime, prompt, schema as JsonObject, model, signal),
    async callMcpTool(server, tool, input, signal) {
      if (!runtime.servers) throw new UserError(`There is no MCP server named "${server}".`)
      return runtime.servers.callTool(server, tool, input, signal)
    },
    deliver: (text, wake) => runtime.main.inbox.add({ text }, wake ? 'answer' : undefined),
    onRun: (run) => runtime.host.emit({ type: 'hook', run }),
    warn: (text) => warn(runtime, text),
  })
  runtime.envFile = () => runner.envFile()
  return runner
}

async function askJudge(
  runtime: Runtime,
  prompt: string,
  outputSchema: JsonObject,
  model: string | undefined,
  signal: AbortSignal,
): Promise<unknown> {
  const { startSubagent } = await import('../agent/subagent.ts')
  const task = { definition: JUDGE, prompt, outputSchema, model: model ?? 'haiku', callId: 'hook', isJudge: true }
  const { ending } = await startSubagent(runtime.main, task, signal).report
  if (ending.reason !== 'completed') throw new UserError(ending.text)
  return ending.structuredOutput
}
