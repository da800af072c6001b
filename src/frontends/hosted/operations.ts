// What a host may ask of a running session, by the subtype of its request.
import { UserError } from '../../base/errors.ts'
import type { Infer, JsonObject, Schema } from '../../base/schema.ts'
import { reloadSetup } from '../../engine/session/reload.ts'
import { type Runtime, warn } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import { commandsOf } from '../../engine/turn/commands.ts'
import { availableAgents } from '../../extensions/agents/available.ts'
import { outputStyleNames } from '../../extensions/output-styles.ts'
import { CLAUDE_ALIASES } from '../../models/claude.ts'
import { PERMISSION_MODES } from '../../setup/types.ts'
import type { ContextUsage, InitializationResult } from '../sdk/types/query.ts'
import { overlaid } from '../shared/overlay.ts'
import { keySource, PROTOCOL_VERSION } from '../stream-json/init-message.ts'
import { checked, FLAG, OBJECT, TEXT } from './checked.ts'
import { CONFIRMATIONS, readDeclaration } from './declaration.ts'
import { hostHooks } from './host-hooks.ts'
import type { HostServers } from './host-servers.ts'
import type { Ask } from './questions.ts'
import { reconnectServer, serverStatuses, setServers, toggleServer } from './server-operations.ts'

export interface Operand {
  session: Session
  servers: HostServers
  ask: Ask
}

type Operation = (operand: Operand, request: JsonObject) => unknown

const OPERATIONS: Record<string, Operation> = {
  /** After the first, it replaces the host's hooks. */
  initialize: async ({ session: { runtime }, ask }, request) => {
    const { hooks } = readDeclaration(request)
    await reloadSetup(runtime, {
      hostHooks: hostHooks(hooks, runtime.options, ask, (text) => warn(runtime, text, 'once')),
    })
    return describeSession(runtime)
  },
  interrupt: operation({ type: 'object', properties: { cancel_queued: FLAG } }, ({ session }, { cancel_queued }) => {
    const cancelled = cancel_queued ? session.unqueue().flatMap(({ uuid }) => uuid ?? []) : undefined
    session.interrupt()
    return { still_queued: session.queued.flatMap(({ uuid }) => uuid ?? []), cancelled }
  }),
  cancel_async_message: operation(
    { type: 'object', required: ['message_uuid'], properties: { message_uuid: TEXT } },
    ({ session }, { message_uuid }) => {
      const cancelled = session.queued.some(({ uuid }) => uuid === message_uuid)
      if (cancelled) for (const prompt of session.unqueue()) if (prompt.uuid !== message_uuid) session.send(prompt)
      return { cancelled }
    },
  ),
  set_permission_mode: operation(
    { type: 'object', required: ['mode'], properties: { mode: { enum: [...PERMISSION_MODES, 'manual', 'auto'] } } },
    ({ session }, { mode }) => {
      session.setMode(mode === 'manual' || mode === 'auto' ? 'default' : mode)
      return { mode: session.status().mode }
    },
  ),
  set_model: operation(
    { type: 'object', properties: { model: { type: ['string', 'null'] } } },
    ({ session }, { model }) => session.setModel(model ?? undefined),
  ),
  set_max_thinking_tokens: operation(
    { type: 'object', properties: { max_thinking_tokens: { type: ['integer', 'null'], minimum: 0 } } },
    ({ session }, { max_thinking_tokens: tokens }) => {
      if (tokens !== undefined) session.setThinking({ thinkingBudget: tokens ?? undefined })
    },
  ),
  apply_flag_settings: operation(
    { type: 'object', required: ['settings'], properties: { settings: OBJECT } },
    ({ session }, { settings }) => applySettings(session, settings),
  ),
  reload_plugins: async ({ session: { runtime } }) => {
    await reloadSetup(runtime)
    const plugins = runtime.setup.plugins.map(({ name, root }) => ({ name, path: root }))
    return { ...describeSession(runtime), plugins, mcpServers: serverStatuses(runtime) }
  },
  mcp_status: ({ session }) => ({ mcpServers: serverStatuses(session.runtime) }),
  mcp_reconnect: operation(
    { type: 'object', required: ['serverName'], properties: { serverName: TEXT } },
    ({ session }, { serverName }) => reconnectServer(session.runtime, serverName),
  ),
  mcp_toggle: operation(
    { type: 'object', required: ['serverName', 'enabled'], properties: { serverName: TEXT, enabled: FLAG } },
    ({ session }, { serverName, enabled }) => toggleServer(session.runtime, serverName, enabled),
  ),
  mcp_set_servers: operation(
    { type: 'object', required: ['servers'], properties: { servers: OBJECT } },
    ({ session, servers }, request) => setServers(session.runtime, servers, request.servers),
  ),
  rewind_files: operation(
    { type: 'object', required: ['user_message_id'], properties: { user_message_id: TEXT, dry_run: FLAG } },
    async ({ session }, { user_message_id, dry_run }) =>
      (await import('./rewind-files.ts')).rewindFiles(session, user_message_id, dry_run),
  ),
  stop_task: operation(
    { type: 'object', required: ['task_id'], properties: { task_id: TEXT } },
    async ({ session }, { task_id }) => void (await session.runtime.main.tasks.stop(task_id)),
  ),
  get_context_usage: ({ session }) => contextUsageOf(session),
}

/** Resolves to the reply's payload, if it has one. */
export async function operate(operand: Operand, request: JsonObject): Promise<unknown> {
  const subtype = String(request.subtype)
  if (!Object.hasOwn(OPERATIONS, subtype)) throw new UserError(`Reins does not support the request "${subtype}".`)
  return OPERATIONS[subtype]?.(operand, request)
}

/** The reply to `initialize`. */
export function describeSession(runtime: Runtime): InitializationResult & JsonObject {
  const { setup, main, grants } = runtime
  const aliases = main.model.provider === 'anthropic' ? Object.entries(CLAUDE_ALIASES) : []
  return {
    commands: commandsOf(runtime).map(({ name, description, argumentHint = '' }) => ({
      name,
      description,
      argumentHint,
    })),
    agents: availableAgents(setup).map(({ name, description, model }) => ({ name, description, model })),
    models: [['default', main.model.name] as const, ...aliases].map(([value, id]) => ({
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

function operation<const S extends Schema & object>(
  schema: S,
  run: NoInfer<(operand: Operand, request: Infer<S>) => unknown>,
): Operation
function operation(schema: object, run: (operand: Operand, request: never) => unknown): Operation {
  return (operand, request) => run(operand, checked(schema as typeof OBJECT, request, String(request.subtype)) as never)
}

async function applySettings(session: Session, changes: JsonObject): Promise<void> {
  const { runtime } = session
  const { settings, cwd } = runtime.setup.options
  await reloadSetup(runtime, { settings: overlaid(settings, changes, cwd) })
  // These two are otherwise read only at the start.
  if ('model' in changes) await session.setModel(runtime.setup.settings.model)
  if ('effortLevel' in changes) session.setThinking({ effort: runtime.setup.settings.effortLevel })
}

async function contextUsageOf(session: Session): Promise<ContextUsage> {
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
    autoCompactThreshold: compactsAt,
  }
}
