// Asks a self-hosted server what it serves. A model's training size says nothing of the window it was loaded with.
import type { Env } from '../base/env.ts'
import { readBody, request } from '../base/http.ts'
import { parseJson } from '../base/schema.ts'
import type { Keys } from './keys.ts'
import type { Provider, ServerKind } from './providers.ts'

interface Server {
  provider: Provider
  keys: Keys
  env: Env
}

interface ServedModel {
  id: string
  owned_by?: string
  max_model_len?: number
  context_length?: number
  loaded_context_length?: number
  meta?: { n_ctx?: number }
}

const TIMEOUT_MS = 3000
const MAX_BYTES = 8 * 1024 * 1024

/** How each kind of server signs the entries of `/v1/models`. */
const KIND_BY_OWNER: Readonly<Record<string, ServerKind>> = {
  library: 'ollama',
  llamacpp: 'llamacpp',
  organization_owner: 'lmstudio',
}

const WINDOW_OF: Readonly<Record<ServerKind, (server: Server, id: string) => Promise<number | undefined>>> = {
  async ollama(server, id) {
    const running = await get<{ models?: { name: string; context_length?: number }[] }>(server, '/api/ps')
    const loaded = running?.models?.find(({ name }) => name === id || name === `${id}:latest`)
    if (loaded?.context_length) return loaded.context_length
    const shown = await get<{ parameters?: string }>(server, '/api/show', JSON.stringify({ model: id }))
    return Number(/^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? '')?.[1])
  },

  async llamacpp(server, id) {
    type Props = { default_generation_settings?: { n_ctx?: number } }
    return (await get<Props>(server, `/props?model=${encodeURIComponent(id)}`))?.default_generation_settings?.n_ctx
  },

  async lmstudio(server, id) {
    const listed = await get<{ data?: ServedModel[] }>(server, '/api/v0/models')
    return listed?.data?.find((model) => model.id === id)?.loaded_context_length
  },

  async compatible(server, id) {
    const models = (await servedModels(server)) ?? []
    // A server with one model answers to any name.
    const model = models.find((served) => served.id === id) ?? (models.length === 1 ? models[0] : undefined)
    const kind = KIND_BY_OWNER[models[0]?.owned_by ?? '']
    return kind ? WINDOW_OF[kind](server, id) : model && statedWindow(model)
  },
}

export async function servedWindow(server: Server, id: string): Promise<number | undefined> {
  const window = await WINDOW_OF[server.provider.server ?? 'compatible'](server, id).catch(() => undefined)
  return Number.isSafeInteger(window) && Number(window) > 0 ? window : undefined
}

/** `undefined` when the server does not answer. */
export async function servedModels(server: Server): Promise<ServedModel[] | undefined> {
  const path = server.provider.api === 'anthropic' || server.provider.baseUrl.endsWith('/v1') ? '/v1/models' : '/models'
  const models = (await get<{ data?: ServedModel[] }>(server, path))?.data
  return Array.isArray(models) ? models : undefined
}

export function statedWindow(model: ServedModel): number | undefined {
  return model.max_model_len ?? model.context_length ?? model.meta?.n_ctx
}

/** A failure here is no failure of the run: the first real request will name the cause. */
async function get<T>({ provider, keys, env }: Server, path: string, body?: string): Promise<T | undefined> {
  try {
    const headers = { 'content-type': 'application/json', ...(await keys.headers()), ...provider.headers }
    const url = provider.baseUrl.replace(/\/v1$/, '') + path
    const response = await request(url, { env, headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) })
    return parseJson((await readBody(response, MAX_BYTES)).bytes.toString()) as T
  } catch {
    return undefined
  }
}
