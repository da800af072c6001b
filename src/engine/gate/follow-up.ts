// The gate's steps after a call has run: post-hooks, and what touching a file or a folder brings with it.
import type { HookVerdict } from '../../extensions/hooks/types.ts'
import { textOf } from '../../models/blocks.ts'
import type { Call } from '../../permissions/types.ts'
import { allowingRewrite } from '../../tools/files/knowledge.ts'
import type { ToolResult } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import { learnAround } from '../context/nearby.ts'
import { fire } from '../hooks/fire.ts'
import type { Outcome } from './outcome.ts'
import { hookFields, type PreparedCall } from './prepare.ts'

export async function followUp(
  agent: Agent,
  prepared: PreparedCall,
  result: ToolResult,
  before: { at: number; cwd: string },
  signal: AbortSignal,
): Promise<Outcome> {
  if (signal.aborted) return { result }
  const { inbox, workspace } = agent
  const verdict = await firePostHooks(agent, prepared, result, performance.now() - before.at, signal)
  if (verdict.block !== undefined)
    inbox.add({ text: `A hook has feedback on the ${prepared.call.tool} call:\n${verdict.block}` })
  inbox.addAll(verdict.context)

  if (workspace.cwd !== before.cwd)
    await fire(agent, 'CwdChanged', { old_cwd: before.cwd, new_cwd: workspace.cwd }, signal)
  if (result.shownFile) await learnAround(agent, result.shownFile)
  if (!result.isError) await afterFileUse(agent, prepared.call, signal)

  const { updatedToolOutput, updatedMCPToolOutput } = verdict.output
  const replacement = updatedToolOutput ?? (prepared.call.tool.startsWith('mcp__') ? updatedMCPToolOutput : undefined)
  return {
    result: replacement === undefined ? result : replaced(prepared, result, replacement),
    halt: verdict.halt === undefined ? undefined : { reason: 'hook_stopped', text: verdict.halt },
  }
}

function firePostHooks(
  agent: Agent,
  prepared: PreparedCall,
  result: ToolResult,
  durationMs: number,
  signal: AbortSignal,
): Promise<HookVerdict> {
  const { call } = prepared
  const fields = { ...hookFields(prepared), duration_ms: Math.round(durationMs) }
  if (result.isError) {
    const failure = { ...fields, error: textOf(result.content), is_interrupt: false }
    return fire(agent, 'PostToolUseFailure', failure, signal, call)
  }
  const fireHooks = (): Promise<HookVerdict> =>
    fire(agent, 'PostToolUse', { ...fields, tool_response: result.details ?? result.content }, signal, call)
  // A formatter may rewrite the file, and the model's next edit must not be refused for that.
  return call.access.kind === 'edit' ? allowingRewrite(call.access.path, agent.workspace, fireHooks) : fireHooks()
}

/** Queues the instructions and skills for that file, and after an edit what a language server finds in it. */
async function afterFileUse(agent: Agent, { tool, access }: Call, signal: AbortSignal): Promise<void> {
  if (!('path' in access) || tool === 'Grep' || tool === 'Glob') return
  await learnAround(agent, access.path)
  if (access.kind !== 'edit') return
  const diagnostics = await agent.runtime.languageServers?.diagnosticsAfterEdit(access.path, signal)
  if (diagnostics) agent.inbox.add({ text: diagnostics })
}

/** A hook that replaces output may be hiding a secret, so the replacement is used even if it has the wrong shape. */
function replaced({ tool }: PreparedCall, result: ToolResult, details: unknown): ToolResult {
  const content = tool.render?.(details) ?? (typeof details === 'string' ? details : JSON.stringify(details))
  return { ...result, content, details }
}
