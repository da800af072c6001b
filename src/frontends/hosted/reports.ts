// What a session tells its host about itself.

import { isObject, type JsonObject } from '../../base/schema.ts'
import { mayCompact } from '../../engine/context/window.ts'
import type { Runtime } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import { commandsOf } from '../../engine/turn/commands.ts'
import { availableAgents } from '../../extensions/agents/available.ts'
import { outputStyleNames } from '../../extensions/output-styles.ts'
import { CLAUDE_ALIASES } from '../../models/claude.ts'
import { maskValue } from '../../setup/reading/masking.ts'
import type { Behavior } from '../../setup/types.ts'
import type { ContextUsage, InitializationResult } from '../sdk/types/query.ts'
import { keySource, PROTOCOL_VERSION } from '../stream-json/init-message.ts'
import { modelUsageOf } from '../stream-json/result.ts'
import { CONFIRMATIONS } from './declaration.ts'

/** Whatever is under such a name may be a credential, in any shape. */
const PRIVATE_NAME = /(token|secret|passw(or)?d|passphrase|key|keyHelper|headers|pluginConfigs|managedMcpServers)$/i

/** The reply to `initialize`. */
export function describeSession(runtime: Runtime): InitializationResult & JsonObject {
  const { setup, main, grants } = runtime
  const modelAliases = main.model.provider === 'anthropic' ? Object.entries(CLAUDE_ALIASES) : []
  return {
    commands: commandsOf(runtime).map(({ name, aliases, description, argumentHint = '' }) => ({
      name,
      aliases,
      description,
      argumentHint,
    })),
    agents: availableAgents(setup).map(({ name, description, model }) => ({ name, description, model })),
    models: [['default', main.model.name] as const, ...modelAliases].map(([value, id]) => ({
      value,
      displayName: value,
      description: id,
      resolvedModel: id,
    })),
    output_style: setup.settings.outputStyle ?? 'default',
    available_output_styles: outputStyleNames(setup),
    account: { apiKeySource: keySource(runtime) },
    current_permission_mode: grants.mode,
    claude_code_version: PROTOCOL_VERSION,
    ...CONFIRMATIONS,
  }
}

/** The settings in force, with secrets masked. The rules include those of flags. */
export function settingsOf(session: Session): JsonObject {
  const { settings, rules, env, configuredVariables } = session.runtime.setup
  const { model, effort = null } = session.status()
  const rulesThat = (behavior: Behavior): string[] =>
    rules.filter((rule) => rule.behavior === behavior).map(({ text }) => text)
  const effective = {
    ...settings,
    permissions: { ...settings.permissions, allow: rulesThat('allow'), ask: rulesThat('ask'), deny: rulesThat('deny') },
    env: Object.fromEntries(configuredVariables.map((name) => [name, env[name] ?? ''])),
  }
  return { effective: masked(effective), applied: { model: model.name, effort } }
}

function masked(value: unknown, name = '', isPrivate = false): unknown {
  if (typeof value === 'string') return isPrivate ? '***' : maskValue(name, value)
  if (Array.isArray(value)) return value.map((item) => masked(item, name, isPrivate))
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, masked(member, key, isPrivate || PRIVATE_NAME.test(key))]),
  )
}

/** Rate limits belong to subscriptions, which Reins does not use. */
export function usageOf({ runtime }: Session, durationMs: number): JsonObject {
  const { ledger } = runtime.main.conversation
  const session = {
    total_cost_usd: ledger.totalUsd,
    total_api_duration_ms: Math.round(ledger.apiDurationMs),
    total_duration_ms: durationMs,
    model_usage: modelUsageOf(ledger),
  }
  return { session, subscription_type: null, rate_limits_available: false, rate_limits: null }
}

export async function contextUsageOf(session: Session): Promise<ContextUsage> {
  const { contextUsage } = await import('../../engine/context/usage.ts')
  const { sources, totalTokens, window, compactsAt } = await contextUsage(session.runtime.main)
  const partsOf = (source: string): { name: string; tokens: number }[] =>
    sources.find(({ name }) => name === source)?.parts ?? []
  return {
    memoryFiles: partsOf('Instructions').map(({ name, tokens }) => ({ path: name, tokens })),
    mcpTools: partsOf('MCP tools'),
    categories: sources.map(({ name, tokens }) => ({ name, tokens })),
    totalTokens,
    maxTokens: window,
    rawMaxTokens: window,
    percentage: Math.round((100 * totalTokens) / window),
    model: session.status().model.name,
    isAutoCompactEnabled: mayCompact(session.runtime.main),
    autoCompactThreshold: compactsAt,
  }
}
