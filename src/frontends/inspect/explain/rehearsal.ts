// A session in which nothing happens: the real set-up and agent, with no model, transcript, server or sandbox.
import type { JsonObject } from '../../../base/schema.ts'
import type { SessionOptions } from '../../../engine/events.ts'
import { hookRunnerOf, occasionOf } from '../../../engine/hooks/fire.ts'
import { openRuntime } from '../../../engine/session/open.ts'
import type { Runtime } from '../../../engine/session/runtime.ts'
import { syncServers } from '../../../engine/session/servers.ts'
import { labelOf } from '../../../extensions/hooks/describe.ts'
import { matchingHooks } from '../../../extensions/hooks/match.ts'
import { merge } from '../../../extensions/hooks/merge.ts'
import type { HookRun, HookVerdict } from '../../../extensions/hooks/types.ts'
import type { Call } from '../../../permissions/types.ts'
import type { HookEvent } from '../../../setup/hooks/events.ts'
import type { Hook } from '../../../setup/types.ts'

export type HookReport = {
  event: HookEvent
  label: string
  matcher?: string
  file: string
  line?: number
  /** Why it was not run. */
  skipped?: string
} & Partial<HookRun['result']>

export interface Stage {
  options: SessionOptions
  warn(text: string): void
}

export interface Rehearsal {
  runtime: Runtime
  /** The hooks that have matched so far. */
  hooks: HookReport[]
  /** Notes the hooks that match, and runs them unless `skipped` says why not. */
  fire(event: HookEvent, fields: JsonObject, how?: { call?: Call; skipped?: string }): Promise<HookVerdict>
}

export const NEEDS_MODEL = 'it needs a model'

export async function rehearse<T>({ options, warn }: Stage, play: (rehearsal: Rehearsal) => Promise<T>): Promise<T> {
  // No call runs, so the refusal to bypass permissions as root has nothing to protect.
  const env = options.permissionMode === 'bypassPermissions' ? { ...options.env, IS_SANDBOX: '1' } : options.env
  const runtime = await openRuntime(
    { ...options, env, persist: false },
    { emit: (event) => event.type === 'notice' && warn(event.text) },
  )
  if (runtime.setup.settings.sandbox?.enabled) {
    runtime.sandbox = {
      confine: () => Promise.reject(new Error('A rehearsal runs no command.')),
      close: async () => {},
    }
  }
  const hooks: HookReport[] = []
  try {
    return await play({ runtime, hooks, fire: (event, fields, how) => fire({ runtime, hooks }, event, fields, how) })
  } finally {
    await Promise.all([runtime.servers, runtime.languageServers, await runtime.hookRunner].map((each) => each?.close()))
    runtime.main.conversation.close()
  }
}

async function fire(
  { runtime, hooks }: Omit<Rehearsal, 'fire'>,
  event: HookEvent,
  fields: JsonObject,
  { call, skipped }: { call?: Call; skipped?: string } = {},
): Promise<HookVerdict> {
  const occasion = await occasionOf(runtime.main, event, fields, undefined, call)
  const matching = occasion ? matchingHooks(occasion) : []
  const running = skipped ? [] : matching.filter((hook) => !whySkipped(hook))
  if (running.some(({ handler }) => handler.type === 'mcp_tool')) await syncServers(runtime)
  const runner = running.length > 0 ? await hookRunnerOf(runtime.main) : undefined
  const verdict = runner && occasion ? await runner.fire({ ...occasion, hooks: running }) : merge([])
  for (const hook of matching) {
    const { file, line } = hook.origin
    const outcome = runner?.stats(hook).last?.result ?? { skipped: skipped ?? whySkipped(hook) }
    hooks.push({ event, label: labelOf(hook), matcher: hook.matcher, file, line, ...outcome })
  }
  return verdict
}

function whySkipped({ handler }: Hook): string | undefined {
  if (handler.type === 'prompt' || handler.type === 'agent') return NEEDS_MODEL
  const isAsync = handler.type === 'command' && (handler.async || handler.asyncRewake)
  return isAsync ? 'it runs in the background, and decides nothing' : undefined
}
