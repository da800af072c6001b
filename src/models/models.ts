import { messageOf } from '../base/errors.ts'
import { attempt } from './attempt.ts'
import { Keys } from './keys.ts'
import { readModelSettings } from './model-settings.ts'
import { type Address, addressOf, type Naming, nameOf } from './names.ts'
import { openTarget } from './open-target.ts'
import { listProviders, type Provider } from './providers.ts'
import { bodyFor } from './request-body.ts'
import { withFallbacks } from './retry.ts'
import type { Target } from './target.ts'
import type { Model, ModelOutcome, ModelRequest, Models, ModelsOptions, Reply } from './types.ts'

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
    const target = targets.get(name) ?? openTarget(address, keysOf(address.provider.name), options)
    targets.set(name, target)
    return target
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

  return {
    main: async () => (await targetAt(addressOf(options.model || env.ANTHROPIC_MODEL || 'default', naming))).model,
    resolve: async (name, main) => (await targetAt(addressOf(name, naming, addressFor(main)))).model,
    ask: (model, request) =>
      ask(model, request).catch((error) => ({ ok: false, failure: { kind: 'unknown', message: messageOf(error) } })),
    credentials: (model) => keysOf(model.provider).status(),
    secretVariables: () => [...providers.values()].flatMap((provider) => provider.keyVariables ?? []),
    canSearch: () => false,
    search: async () => ({ ok: false, failure: { kind: 'invalid_request', message: 'No search service is set up.' } }),
  }
}

async function askOnce(target: Target, request: ModelRequest): Promise<Reply> {
  const body = bodyFor(target, request)
  const assembler = await attempt(target, request, body.encode(request))
  return assembler.reply(target, request.tools, body.callIds)
}
