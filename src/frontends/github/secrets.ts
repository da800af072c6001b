// Keeps tokens from the model and its commands, and from everything that the action publishes.
import type { Env } from '../../base/env.ts'
import { maskValue } from '../../setup/reading/masking.ts'
import { INPUTS_VARIABLE, type Inputs } from './inputs.ts'

export type Redact = (text: string) => string

const MASK = '***'
/** A shorter value is a placeholder such as "none", which may well occur in ordinary words. */
const SHORTEST_SECRET = 12
const KNOWN_TOKEN = /(?:gh[pousr]_|github_pat_|sk-ant-)[\w-]{20,}/g
/** Tokens, and the files through which a step changes the steps after it. */
const WITHHELD = /^(?:(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN|ACTIONS_.*|GITHUB_(?:ENV|PATH|OUTPUT|STATE))$/
/** Keeps a granted `git add` or `git commit` from running a hook, or a bare repository's config, in the work tree. */
const INERT_GIT = "'core.hooksPath=/dev/null' 'safe.bareRepository=explicit'"

/** The environment of the session. The engine in turn keeps providers' keys from the model's commands. */
export function agentEnv(env: Env, inputs: Inputs): Env {
  const holdsToken = (value = ''): boolean => inputs.github_token !== '' && value.includes(inputs.github_token)
  const kept = Object.entries(env).filter(
    ([name, value]) => name !== INPUTS_VARIABLE && !WITHHELD.test(name) && !holdsToken(value),
  )
  const email = `${inputs.bot_id}+${inputs.bot_name}@users.noreply.github.com`
  return {
    CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '1',
    GIT_CONFIG_PARAMETERS: INERT_GIT,
    GIT_AUTHOR_NAME: inputs.bot_name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: inputs.bot_name,
    GIT_COMMITTER_EMAIL: email,
    ...Object.fromEntries(kept),
    ...(inputs.anthropic_api_key && { ANTHROPIC_API_KEY: inputs.anthropic_api_key }),
    ...(inputs.use_bedrock && { CLAUDE_CODE_USE_BEDROCK: '1' }),
    ...(inputs.use_vertex && { CLAUDE_CODE_USE_VERTEX: '1' }),
    ...(inputs.use_foundry && { CLAUDE_CODE_USE_FOUNDRY: '1' }),
  }
}

/** The token as git sends it. */
export function basicCredentials(token: string): string {
  return Buffer.from(`x-access-token:${token}`).toString('base64')
}

export function redactor(env: Env, { github_token, anthropic_api_key }: Inputs): Redact {
  const named = Object.entries(env).flatMap(([name, value = '']) => (maskValue(name, value) === MASK ? value : []))
  const secrets = [github_token, basicCredentials(github_token), anthropic_api_key, ...named]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text).replace(KNOWN_TOKEN, MASK)
}
