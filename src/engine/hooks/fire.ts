// Fires hook events for an agent. An event that no hook listens to costs one scan of a short list.
import type { JsonObject } from '../../base/schema.ts'
import { headAndTail } from '../../base/text.ts'
import type { HookRunner } from '../../extensions/hooks/runner.ts'
import type { HookVerdict, Occasion } from '../../extensions/hooks/types.ts'
import { conditionTest } from '../../permissions/condition.ts'
import type { Call } from '../../permissions/types.ts'
import { HOOK_EVENTS, type HookEvent } from '../../setup/hooks/events.ts'
import type { Hook } from '../../setup/types.ts'
import { type Agent, lineage, modelOf } from '../agent/agent.ts'
import { shareOfWindow } from '../context/window.ts'
import { modeOf, policyOf } from '../gate/policy.ts'

const MAX_LOG_CHARS = 60_000
const SILENCE: HookVerdict = Object.freeze({ context: [], output: {} })

export async function fire(
  agent: Agent,
  event: HookEvent,
  fields: JsonObject,
  signal?: AbortSignal,
  call?: Call,
): Promise<HookVerdict> {
  const occasion = await occasionOf(agent, event, fields, signal, call)
  if (!occasion) return SILENCE
  if (agent.conversation.checkpoints) (await agent.conversation.checkpoints).beforeHook()
  const verdict = await (await hookRunnerOf(agent)).fire(occasion)
  const { watchPaths, terminalSequence } = verdict.output
  if (typeof terminalSequence === 'string') agent.runtime.host.onTerminalSequence?.(terminalSequence)
  if (Array.isArray(watchPaths)) agent.runtime.fileWatcher?.setPaths(watchPaths)
  return verdict
}

/** `undefined` when no hook listens to the event. */
export async function occasionOf(
  agent: Agent,
  event: HookEvent,
  fields: JsonObject,
  signal?: AbortSignal,
  call?: Call,
): Promise<Occasion | undefined> {
  const hooks = hooksOf(agent).filter((hook) => hook.event === event)
  if (hooks.length === 0) return undefined
  const subjectField = HOOK_EVENTS[event].subject
  const subject = subjectField && String(fields[subjectField])
  return {
    event,
    hooks,
    signal,
    subject,
    directory: agent.workspace.root,
    input: () => ({ ...commonFields(agent), hook_event_name: event, ...fields }),
    log: () => shortLog(agent),
    fits: call && hooks.some((hook) => hook.if) ? await conditionTest(call, policyOf(agent)) : undefined,
  }
}

export function hookRunnerOf({ runtime }: Agent): Promise<HookRunner> {
  runtime.hookRunner ??= import('./services.ts').then(({ startHookRunner }) => startHookRunner(runtime))
  return runtime.hookRunner
}

/** Those of the settings, of skills in use, and of the agent's definition, with its ancestors' tool hooks. */
export function hooksOf(agent: Agent): Hook[] {
  const inherited = lineage(agent)
    .slice(1)
    .flatMap(({ definition }) => definition?.hooks.filter(isToolHook) ?? [])
  const own = (agent.definition?.hooks ?? []).map((hook) => (agent.parent ? asSubagentHook(hook) : hook))
  const all = [
    ...agent.runtime.setup.hooks,
    ...[...agent.conversation.skillHooks.values()].flat(),
    ...inherited,
    ...own,
  ]
  return agent.isJudge ? all.filter((hook) => isToolHook(hook) && !isRunByModel(hook)) : all
}

/** In a subagent's definition, `Stop` means `SubagentStop`. */
function asSubagentHook(hook: Hook): Hook {
  return hook.event === 'Stop' ? { ...hook, event: 'SubagentStop', matcher: undefined } : hook
}

function isToolHook({ event }: Hook): boolean {
  return HOOK_EVENTS[event].subject === 'tool_name'
}

function isRunByModel({ handler }: Hook): boolean {
  return handler.type === 'prompt' || handler.type === 'agent'
}

async function shortLog(agent: Agent): Promise<string> {
  const { logOf } = await import('../context/log.ts')
  return headAndTail(logOf(agent.history), Math.min(MAX_LOG_CHARS, shareOfWindow(agent, 0.25)))
}

function commonFields(agent: Agent): JsonObject {
  const { conversation, workspace, tag, definition, runtime } = agent
  const effort = agent.turn.effort ?? agent.effort
  return {
    session_id: conversation.id,
    transcript_path: conversation.path,
    cwd: workspace.cwd,
    permission_mode: modeOf(agent),
    model: modelOf(agent).name,
    prompt_id: runtime.main.turn.id,
    effort: effort && { level: effort },
    agent_id: tag?.id,
    agent_type: definition?.name,
  }
}
