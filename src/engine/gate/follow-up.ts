// The gate's steps after a call has run: post-hooks, and what touching a file or a folder brings with it.
import { textOf } from '../../models/blocks.ts'
import { allowingRewrite } from '../../tools/files/inspect.ts'
import type { ToolResult } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import { learnAround } from '../context/nearby.ts'
import { fire } from '../hooks/fire.ts'
import { hookFields, type Outcome } from './gate.ts'
import type { PreparedCall } from './prepare.ts'

export async function followUp(
  agent: Agent,
  prepared: PreparedCall,
  result: ToolResult,
  before: { at: number; cwd: string },
  signal: AbortSignal,
): Promise<Outcome> {
  if (signal.aborted) return { result }
  const { call } = prepared
  const { inbox, workspace, runtime } = agent
  const fields = { ...hookFields(prepared), duration_ms: Math.round(performance.now() - before.at) }
  const postHooks = (): ReturnType<typeof fire> =>
    fire(agent, 'PostToolUse', { ...fields, tool_response: result.details ?? result.content }, signal, call)
  const verdict = result.isError
    ? await fire(
        agent,
        'PostToolUseFailure',
        { ...fields, error: textOf(result.content), is_interrupt: false },
        signal,
        call,
      )
    : await (call.access.kind === 'edit' ? allowingRewrite(call.access.path, workspace, postHooks) : postHooks())
  if (verdict.block !== undefined)
    inbox.add({ text: `A hook has feedback on the ${call.tool} call:\n${verdict.block}` })
  inbox.addAll(verdict.context)

  if (workspace.cwd !== before.cwd)
    await fire(agent, 'CwdChanged', { old_cwd: before.cwd, new_cwd: workspace.cwd }, signal)
  if (result.shownFile) await learnAround(agent, result.shownFile)
  if ('path' in call.access && !result.isError && call.tool !== 'Grep' && call.tool !== 'Glob') {
    await learnAround(agent, call.access.path)
    const diagnostics =
      call.access.kind === 'edit' && (await runtime.languageServers?.diagnosticsAfterEdit(call.access.path, signal))
    if (diagnostics) inbox.add({ text: diagnostics })
  }

  const replacement = verdict.output.updatedToolOutput ?? verdict.output.updatedMCPToolOutput
  return {
    result: replacement === undefined ? result : replaced(prepared, result, replacement),
    halt: verdict.halt === undefined ? undefined : { reason: 'hook_stopped', text: verdict.halt },
  }
}

/** A hook that replaces output may be hiding a secret, so the original never stands, whatever the shape. */
function replaced({ tool }: PreparedCall, result: ToolResult, details: unknown): ToolResult {
  const content = tool.render?.(details) ?? (typeof details === 'string' ? details : JSON.stringify(details))
  return { ...result, content, details }
}
