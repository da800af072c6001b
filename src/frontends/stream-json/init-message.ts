// The `init` message, which says what a session has loaded.

import { VERSION } from '../../base/version.ts'
import { policyOf } from '../../engine/gate/policy.ts'
import type { Runtime } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import { skillsOf } from '../../engine/skills/available.ts'
import { commandsOf } from '../../engine/turn/commands.ts'
import { availableAgents } from '../../extensions/agents/available.ts'
import { isVisible } from '../../permissions/visibility.ts'
import type { Problem } from '../../setup/types.ts'
import type { Tool } from '../../tools/types.ts'
import type { SDKSystemMessage } from '../sdk/types/messages.ts'
import { type Body, system } from './body.ts'

/** Hosts switch features on by Claude Code's version, so this is the release whose protocol we speak. */
export const PROTOCOL_VERSION = '2.1.358'
const CAPABILITIES = ['interrupt_receipt_v1', 'interrupt_cancel_queued_v1']

export function initMessage(session: Session, tools: readonly Tool[]): Extract<Body, { subtype: 'init' }> {
  const { runtime } = session
  const { setup, servers } = runtime
  const status = session.status()
  const policy = policyOf(runtime.main)
  // Servers' tools are listed even when the model must search for them.
  const serverTools = servers?.tools().filter(({ name }) => isVisible(name, policy)) ?? []
  const names = [...tools, ...serverTools].map(({ name }) => (name === 'Agent' ? 'Task' : name))
  return system('init', {
    cwd: status.cwd,
    model: status.model.name,
    permissionMode: status.mode,
    tools: [...new Set(names)],
    mcp_servers: serverStates(session),
    slash_commands: commandsOf(runtime).map(({ name }) => name),
    // Files in a `commands` folder are listed as commands alone.
    skills: skillsOf(runtime.main)
      .filter(({ origin, userInvocable }) => userInvocable && !/(?<!\/skill)\.md$/i.test(origin.file))
      .map(({ name }) => name),
    agents: availableAgents(setup).map(({ name }) => name),
    plugins: setup.plugins.map(({ name, root, id }) => ({ name, path: root, source: id })),
    ...loadErrors(setup.problems),
    output_style: setup.settings.outputStyle ?? 'default',
    apiKeySource: keySource(runtime),
    capabilities: CAPABILITIES,
    claude_code_version: PROTOCOL_VERSION,
    reins_version: VERSION,
  })
}

export function keySource({ models, main }: Runtime): string {
  const credentials = models.credentials(main.model)
  return credentials.ok ? credentials.source : 'none'
}

export function serverStates(session: Session): SDKSystemMessage['mcp_servers'] {
  return session
    .status()
    .servers()
    .map(({ name, status }) => ({ name, status }))
}

/** Each key is absent when it has nothing to tell, so that CI can test for it. */
function loadErrors(problems: readonly Problem[]): Pick<SDKSystemMessage, 'plugin_errors' | 'mcp_server_errors'> {
  const errors = problems.filter(({ severity }) => severity === 'error')
  const plugins = errors.flatMap(({ plugin, message, file }) =>
    plugin ? { plugin, type: 'generic-error', message, path: file } : [],
  )
  const servers = errors.flatMap(({ server, message }) =>
    server ? { name: server, type: 'invalid_config', message } : [],
  )
  return {
    ...(plugins.length > 0 && { plugin_errors: plugins }),
    ...(servers.length > 0 && { mcp_server_errors: servers }),
  }
}
