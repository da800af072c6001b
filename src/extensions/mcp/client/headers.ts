import { existsSync } from 'node:fs'
import { validateHeaderValue } from 'node:http'
import type { Env } from '../../../base/env.ts'
import { run } from '../../../base/process.ts'
import { isObject, parseJson } from '../../../base/schema.ts'
import { isSecretName } from '../secrets.ts'
import type { Link, RemoteConfig } from './link.ts'

const HELPER_TIMEOUT_MS = 10_000

/** The configured headers under those that `headersHelper` prints now, with their names in lower case. */
export async function headersFor(config: RemoteConfig, link: Link): Promise<Record<string, string>> {
  const printed = config.headersHelper ? await runHelper(config.headersHelper, config.url, link) : {}
  link.secrets.add(Object.values(printed))
  const entries = [...Object.entries(config.headers), ...Object.entries(printed)]
  // Unlike the SDK's complaint, this one names the header and does not quote its value.
  for (const [name, value] of entries) validateHeaderValue(name, value.trim())
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value.trim()]))
}

async function runHelper(command: string, url: string, link: Link): Promise<Record<string, string>> {
  const { name, origin } = link.server
  const { places, env } = link.services
  const isPersonal = origin.scope === 'user' || origin.scope === 'managed'
  const isShared = origin.scope === 'project' || origin.scope === 'plugin'
  const personalDir = existsSync(places.claudeDir) ? places.claudeDir : places.home
  const { ending, code, stdout, stderr } = await run('sh', ['-c', command], {
    cwd: origin.plugin?.root ?? (isPersonal ? personalDir : places.launchDir),
    env: {
      ...(isShared ? withoutSecrets(env) : env),
      CLAUDE_CODE_MCP_SERVER_NAME: name,
      CLAUDE_CODE_MCP_SERVER_URL: url,
      CLAUDE_PLUGIN_ROOT: origin.plugin?.root,
    },
    timeoutMs: HELPER_TIMEOUT_MS,
    signal: link.signal,
  })
  if (ending === 'timeout') throw new Error('Its headersHelper did not finish within 10 s')
  if (code !== 0) throw new Error(`Its headersHelper exited with code ${code}. ${stderr.trim()}`.trim())
  const headers = parseJson(stdout)
  if (!isObject(headers) || Object.values(headers).some((value) => typeof value !== 'string')) {
    throw new Error('Its headersHelper must print a JSON object of strings')
  }
  return headers as Record<string, string>
}

function withoutSecrets(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isSecretName(name)))
}
