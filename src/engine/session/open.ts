// Starts a session: the set-up, the models, the servers, and a new or a resumed conversation.
import { isOn } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { createModels } from '../../models/models.ts'
import { PERMISSION_MODES, type PermissionMode, type Setup } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import { beginConversation, mainDefinition } from '../conversation/begin.ts'
import type { Host, SessionOptions } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { syncFileWatcher } from '../hooks/watch.ts'
import { childEnvOf } from './child-env.ts'
import { usableSetup } from './reload.ts'
import type { Grants, Runtime } from './runtime.ts'
import { reportProblems } from './runtime.ts'
import { syncSandbox } from './sandbox.ts'
import { syncServers } from './servers.ts'
import { Session } from './session.ts'

/** Needs no key and asks no model. Throws `UserError` for anything that the user must put right first. */
export async function openSession(options: SessionOptions, host: Host): Promise<Session> {
  return startSession(await openRuntime(options, host))
}

/** Starts the servers and fires the opening hooks. */
export async function startSession(runtime: Runtime): Promise<Session> {
  const { options } = runtime
  const session = new Session(runtime)
  try {
    await startServices(runtime)
    if (options.setupTrigger)
      runtime.main.inbox.addAll((await fire(runtime.main, 'Setup', { trigger: options.setupTrigger })).context)
    await session.announceStart()
  } catch (error) {
    await session.close()
    throw error
  }
  return session
}

/** The set-up and the main agent, with nothing started: no server, no sandbox and no hook. */
export async function openRuntime(options: SessionOptions, host: Host): Promise<Runtime> {
  const setup = await usableSetup(options, host)
  const { env, places, settings } = setup
  const definition = mainDefinition(options, setup)
  const agentModel = definition?.model === 'inherit' ? undefined : definition?.model
  const models = createModels({
    env,
    cwd: places.launchDir,
    reinsDir: places.reinsDir,
    model: options.model ?? agentModel ?? (env.ANTHROPIC_MODEL || settings.model),
    apiKeyHelper: settings.apiKeyHelper,
    betas: options.betas,
    confirm: host.confirm?.bind(host),
    onDownload: (download) => host.emit({ type: 'download', ...download }),
    onReply: (reply, durationMs) => runtime.main.conversation.ledger.record(reply, durationMs),
  })
  const runtime: Runtime = {
    options,
    host,
    models,
    setup,
    childEnv: childEnvOf(setup, models),
    grants: initialGrants(options, setup, host, definition?.permissionMode),
    fallbacks: [],
    warned: new Set(),
    serverStates: new Map(),
    scriptRuns: new Map(),
    // Agents refer to their runtime, so the first one comes after it.
    main: undefined as unknown as Agent,
  }
  reportProblems(runtime, setup.problems)
  const model = await models.main()
  const fallbackNames = options.fallbackModels ?? [settings.fallbackModel ?? []].flat()
  for (const name of fallbackNames) runtime.fallbacks.push(await models.resolve(name, model))
  await beginConversation(runtime, { ...options, model })
  return runtime
}

async function startServices(runtime: Runtime): Promise<void> {
  const { options } = runtime
  await syncServers(runtime)
  if (options.worktree) await (await import('../agent/worktree.ts')).moveToWorktree(runtime, options.worktree)
  await syncSandbox(runtime)
  await syncFileWatcher(runtime)
}

function initialGrants(
  options: SessionOptions,
  { settings, env }: Setup,
  host: Host,
  agentMode?: PermissionMode,
): Grants {
  const saved = PERMISSION_MODES.find((mode) => mode === settings.permissions?.defaultMode)
  const wanted = options.permissionMode ?? agentMode ?? saved ?? 'default'
  const isForbidden = settings.permissions?.disableBypassPermissionsMode === 'disable'
  const mode = wanted === 'bypassPermissions' && isForbidden ? 'default' : wanted
  const mayBypass = !isForbidden && (mode === 'bypassPermissions' || options.allowBypass === true)
  if (mode !== wanted) {
    const text =
      'The setting permissions.disableBypassPermissionsMode turns bypassPermissions off, so the mode is default.'
    host.emit({ type: 'notice', level: 'warning', text })
  }
  if (mayBypass && process.getuid?.() === 0 && !isOn(env, 'IS_SANDBOX')) {
    throw new UserError(
      'bypassPermissions is refused for root. In a container that you can throw away, set IS_SANDBOX=1.',
    )
  }
  return { mode, modeBeforePlan: 'default', mayBypass, rules: [], directories: [] }
}
