import { messageOf } from '../base/errors.ts'
import { attempt } from './attempt.ts'
import { Keys } from './keys.ts'
import { readModelSettings, SEARCH_KEY_VARIABLES, saveDefaultModel } from './model-settings.ts'
import { type Address, addressOf, mainAddress, type Naming, nameOf } from './names.ts'
import { openTarget } from './open-target.ts'
import { homeProvider, listProviders, type Provider } from './providers.ts'
import { bodyFor } from './request-body.ts'
import { withFallbacks } from './retry.ts'
import type { Target } from './target.ts'
import type {
  Model,
  ModelFailure,
  ModelOutcome,
  ModelRequest,
  Models,
  ModelsOptions,
  Reply,
  WebQuery,
  WebSearchOutcome,
} from './types.ts'

/** Throws `UserError` when Reins's own settings file is faulty. */
export function createModels(options: ModelsOptions): Models {
  const { env } = options
  const settings = readModelSettings(options.reinsDir)
  const providers = listProviders(env, settings.providers)
  const naming: Naming = { env, settings, providers }
  const keys = new Map([...providers].map(([name, provider]) => [name, new Keys(provider, options)]))
  const targets = new Map<string, Promise<Target>>()

  const keysOf = (provider: string): Keys => keys.get(provider) as Keys
  const addressFor = ({ provider, id, name }: Model): Address => ({
    provider: providers.get(provider) as Provider,
    id,
    longWindow: name.endsWith('[1m]'),
  })

  function targetAt(address: Address): Promise<Target> {
    const name = nameOf(address)
    const known = targets.get(name)
    if (known) return known
    const target = openTarget(address, keysOf(address.provider.name), options)
    targets.set(name, target)
    target.catch(() => targets.delete(name))
    return target
  }

  async function resolve(name: string, main: Model): Promise<Model> {
    const address = addressOf(name, naming, addressFor(main))
    // An agent that was written for one Claude model still runs for someone who has no Claude.
    const isOutOfReach =
      name.startsWith('claude-') &&
      address.provider.name === homeProvider(env) &&
      !keysOf(address.provider.name).status().ok
    return isOutOfReach && main.provider !== address.provider.name ? main : (await targetAt(address)).model
  }

  async function ask(model: Model, request: ModelRequest): Promise<ModelOutcome> {
    const started = Date.now()
    const fallbacks = request.fallbacks?.filter(({ name }) => name !== model.name) ?? []
    const first = await targetAt(addressFor(model))
    const others = await Promise.all(fallbacks.map((fallback) => targetAt(addressFor(fallback))))
    const outcome = await withFallbacks([first, ...others], request, (target) => askOnce(target, request))
    if (!outcome.ok) return outcome
    options.onReply?.(outcome.value, Date.now() - started)
    return { ok: true, reply: outcome.value }
  }

  async function search(model: Model, query: WebQuery, signal: AbortSignal): Promise<WebSearchOutcome> {
    if (settings.search)
      return (await import('./search/services.ts')).searchWithService(settings.search, query, env, signal)
    const target = await targetAt(addressFor(model))
    if (target.provider.hasWebSearch)
      return (await import('./search/server-tool.ts')).searchWithModel(target, query, signal)
    return failed(`${model.provider} has no web search. Name a service under "search" in ~/.reins/settings.json.`)
  }

  return {
    main: async () => (await targetAt(mainAddress(options.model, naming))).model,
    resolve,
    ask: (model, request) => ask(model, request).catch(failed),
    credentials: (model) => keysOf(model.provider).status(),
    saveKey: (provider, key) => keysOf(provider).save(key),
    saveDefault: (model) => saveDefaultModel(options.reinsDir, model.name),
    secretVariables: () => [
      ...[...providers.values()].flatMap((provider) => provider.keyVariables ?? []),
      ...[settings.search && SEARCH_KEY_VARIABLES[settings.search.service]].filter((name) => name !== undefined),
      'ANTHROPIC_CUSTOM_HEADERS',
    ],
    canSearch: (model) => Boolean(settings.search ?? providers.get(model.provider)?.hasWebSearch),
    search: (model, query, signal) => search(model, query, signal).catch(failed),
  }
}

async function askOnce(target: Target, request: ModelRequest): Promise<Reply> {
  const body = bodyFor(target, request)
  const assembler = await attempt(target, request, body.encode(request))
  const reply = assembler.reply(target, request.tools, body.callIds)
  if (!mayBeSelfHosted(target)) return reply
  await (await import('./truncation.ts')).checkPromptWasRead(reply, target, request)
  const notice = (await import('./wires/printed-calls.ts')).missedCallNotice(reply, request.tools)
  if (notice) request.onProgress?.({ type: 'notice', text: notice })
  return { ...reply, model: target.model }
}

/** Ollama and llama.cpp are also reached through ANTHROPIC_BASE_URL. */
function mayBeSelfHosted({ provider, model }: Target): boolean {
  return Boolean(provider.server) || (provider.name === 'anthropic' && !model.id.includes('claude'))
}

function failed(cause: unknown): { ok: false; failure: ModelFailure } {
  return { ok: false, failure: { kind: 'unknown', message: messageOf(cause) } }
}
