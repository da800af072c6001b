// What the engine lends a tool for the length of one call.
import { positiveInteger } from '../../base/env.ts'
import { isSmall } from '../../models/small.ts'
import type { WebQuery, WebSearchOutcome } from '../../models/types.ts'
import { mayRead } from '../../permissions/read-check.ts'
import type { Policy } from '../../permissions/types.ts'
import type { ToolContext } from '../../tools/types.ts'
import { type Agent, modelOf } from '../agent/agent.ts'
import { askOnce } from '../agent/ask-once.ts'
import { policyOf } from '../gate/policy.ts'
import { commandEnvOf } from '../session/child-env.ts'
import { setMode } from '../session/grants.ts'

const DEFAULT_MAX_SEARCHES = 200

/** Like small models, these are known to change a file on a guess at what it holds. */
const RASH_MODELS = /claude-(?:3|haiku-4|opus-4(?!-[78])|sonnet-4(?!-6))/

export function toolContext(agent: Agent, callId: string, signal: AbortSignal): ToolContext {
  const { runtime, conversation, workspace, tasks } = agent
  const { grants } = runtime
  let policy: Policy | undefined
  return {
    callId,
    signal,
    workspace,
    tasks,
    env: commandEnvOf(agent),
    mustReadFirst: isSmall(modelOf(agent)) || RASH_MODELS.test(modelOf(agent).id),
    home: runtime.setup.places.home,
    outputDir: () => conversation.outputDir(),
    envFile: () => runtime.envFile?.(),
    mayRead(path, target) {
      policy ??= policyOf(agent)
      return mayRead(path, policy, target)
    },
    confine: async (commandLine, access, ended) =>
      runtime.sandbox?.confine(commandLine, access, ended, policyOf(agent)) ?? commandLine,
    onOutput: runtime.host.watchesOutput ? (text) => agent.emit({ type: 'tool_output', callId, text }) : undefined,
    askSmallModel: (system, prompt) => askOnce(agent, { system, prompt, signal }),
    searchWeb: (query) => searchWeb(agent, query, signal),
    wasPlanning: grants.mode === 'plan',
    enterPlanMode: () => setMode(runtime, 'plan'),
    leavePlanMode() {
      if (grants.mode === 'plan') setMode(runtime, grants.modeBeforePlan)
      return grants.mode
    },
  }
}

async function searchWeb(agent: Agent, query: WebQuery, signal: AbortSignal): Promise<WebSearchOutcome | undefined> {
  const { runtime, conversation } = agent
  const limit = positiveInteger(runtime.setup.env, 'CLAUDE_CODE_MAX_WEB_SEARCHES_PER_SESSION') ?? DEFAULT_MAX_SEARCHES
  return conversation.ledger.webSearches++ < limit ? runtime.models.search(modelOf(agent), query, signal) : undefined
}
