// What a host may ask of a running session, by the subtype of its request.

import { UserError } from '../../base/errors.ts'
import type { Infer, JsonObject, Schema } from '../../base/schema.ts'
import { reloadSetup } from '../../engine/session/reload.ts'
import { warn } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import { MODE_NAMES, modeNamed } from '../shared/mode-names.ts'
import { overlaid } from '../shared/overlay.ts'
import { checked, FLAG, OBJECT, TEXT } from './checked.ts'
import { readDeclaration } from './declaration.ts'
import { hostHooks } from './host-hooks.ts'
import type { HostServers } from './host-servers.ts'
import type { Ask } from './questions.ts'
import { contextUsageOf, describeSession, settingsOf, usageOf } from './reports.ts'
import { reconnectServer, serverStatuses, setServers, toggleServer } from './server-operations.ts'

/** What a request acts on. */
export interface Operand {
  session: Session
  servers: HostServers
  ask: Ask
  startedAt: number
}

type Operation = (operand: Operand, request: JsonObject) => unknown

const OPERATIONS: Record<string, Operation> = {
  /** The first `initialize` opens the session, and never gets here. A later one replaces the host's hooks. */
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
    { type: 'object', required: ['mode'], properties: { mode: { enum: MODE_NAMES } } },
    ({ session }, { mode }) => {
      session.setMode(modeNamed(mode, (text) => warn(session.runtime, text, 'once')))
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
  read_file: async ({ session }, request) => (await import('./read-file.ts')).readFile(session, request),
  rename_session: operation(
    { type: 'object', required: ['title'], properties: { title: { ...TEXT, minLength: 1 } } },
    ({ session: { runtime } }, { title }) => runtime.main.conversation.rename(runtime.main.history.transcript, title),
  ),
  get_context_usage: ({ session }) => contextUsageOf(session),
  get_settings: ({ session }) => settingsOf(session),
  get_usage: ({ session, startedAt }) => usageOf(session, Date.now() - startedAt),
}

/** Resolves to the reply's payload, if it has one. */
export async function operate(operand: Operand, request: JsonObject): Promise<unknown> {
  const subtype = String(request.subtype)
  if (!Object.hasOwn(OPERATIONS, subtype)) throw new UserError(`Reins does not support the request "${subtype}".`)
  return OPERATIONS[subtype]?.(operand, request)
}

/** An operation whose request is checked against the schema first. */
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
