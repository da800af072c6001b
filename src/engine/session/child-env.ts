// The environment that the model's commands, MCP servers and hooks start with.
import { type Env, isOn } from '../../base/env.ts'
import type { Models } from '../../models/types.ts'
import type { Setup } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Runtime } from './runtime.ts'

const CLOUD_SECRETS = [
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_SESSION_TOKEN',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'AZURE_CLIENT_SECRET',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'ACTIONS_ID_TOKEN_REQUEST_URL',
  'ACTIONS_ID_TOKEN_REQUEST_TOKEN',
  'ACTIONS_RUNTIME_TOKEN',
]
const commandEnvs = new WeakMap<Env, Env>()

/** Leaves out provider keys, unless the settings set them on purpose. */
export function childEnvOf(setup: Setup, models: Models): Env {
  const secrets = [...models.secretVariables(), ...(isScrubbed(setup) ? CLOUD_SECRETS : [])]
  const withheld = new Set(secrets.filter((name) => !setup.configuredVariables.includes(name)))
  return Object.fromEntries(Object.entries(setup.env).filter(([name]) => !withheld.has(name)))
}

/** Adds the conversation's id. It returns the same object each time, so that tools can cache what they derive from it. */
export function commandEnvOf({ runtime, conversation }: Agent): Env {
  const known = commandEnvs.get(runtime.childEnv)
  if (known?.CLAUDE_CODE_SESSION_ID === conversation.id) return known
  const env = { ...runtime.childEnv, CLAUDE_CODE_SESSION_ID: conversation.id }
  commandEnvs.set(runtime.childEnv, env)
  return env
}

/** Hooks keep the provider keys, because a hook may well run a second agent. */
export function hookEnvOf({ setup, childEnv }: Runtime): Env {
  return isScrubbed(setup) ? childEnv : setup.env
}

/** Set in CI, where the code that runs may be a stranger's: then no child gets any credential. */
function isScrubbed({ env }: Setup): boolean {
  return isOn(env, 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB')
}
