// From what a user, an agent or a skill calls a model to a provider and an id.
import { type Env, firstSet } from '../base/env.ts'
import { UserError } from '../base/errors.ts'
import { likelyMeant } from '../base/text.ts'
import { CLAUDE_ALIASES } from './claude.ts'
import type { ModelSettings } from './model-settings.ts'
import { homeProvider, type Provider } from './providers.ts'

export interface Naming {
  env: Env
  settings: ModelSettings
  providers: ReadonlyMap<string, Provider>
}

export interface Address {
  provider: Provider
  id: string
  /** The name ended in `[1m]`. */
  longWindow?: boolean
}

const LONG_WINDOW = /\[1m\]$/i
const SYNONYMS = new Map([
  ['best', 'fable'],
  ['opusplan', 'sonnet'],
])

export function mainAddress(chosen: string | undefined, naming: Naming): Address {
  return addressOf(chosen || naming.env.ANTHROPIC_MODEL || 'default', naming)
}

/** `main` is absent while the main model itself is being chosen. */
export function addressOf(written: string, naming: Naming, main?: Address): Address {
  const name = written.trim().replace(LONG_WINDOW, '')
  const address = followAlias(name, naming, main) ?? literalAddress(name, naming)
  return LONG_WINDOW.test(written.trim()) ? { ...address, longWindow: true } : address
}

export function nameOf({ provider, id, longWindow }: Address): string {
  const isBare = provider.name === 'anthropic' && !id.includes('/')
  return `${isBare ? '' : `${provider.name}/`}${id}${longWindow ? '[1m]' : ''}`
}

function followAlias(name: string, naming: Naming, main?: Address): Address | undefined {
  const { env, settings, providers } = naming
  const lowered = name.toLowerCase()
  if (lowered === 'inherit' && main) return main
  if (lowered === 'default' || lowered === 'inherit') {
    const chosen = (settings.model ?? env.ANTHROPIC_DEFAULT_MODEL)?.replace(/^(default|inherit)$/i, '')
    return chosen ? addressOf(chosen, naming) : addressOf('sonnet', naming, main)
  }
  const alias = SYNONYMS.get(lowered) ?? lowered
  const mapped = Object.entries(settings.aliases ?? {}).find(([key]) => [lowered, alias].includes(key.toLowerCase()))
  if (mapped) return addressOf(mapped[1], { ...naming, settings: {} }, main)
  if (!Object.hasOwn(CLAUDE_ALIASES, alias)) return undefined

  // A team's settings may say `sonnet` where this user's default is another provider's model.
  const current =
    main ??
    (settings.model ? addressOf(settings.model, { ...naming, settings: { aliases: settings.aliases } }) : undefined)
  const provider = current?.provider ?? (providers.get(homeProvider(env)) as Provider)
  const pinned = firstSet(env, pinningVariables(alias))?.value
  if (pinned && providers.has(prefixOf(pinned))) return literalAddress(pinned, naming)
  if (!provider.claudeId) return current
  const id = pinned?.replace(LONG_WINDOW, '') ?? provider.claudeId(CLAUDE_ALIASES[alias] as string, env)
  return { provider, id, longWindow: LONG_WINDOW.test(pinned ?? '') }
}

function pinningVariables(alias: string): string[] {
  const variable = `ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`
  return alias === 'haiku' ? [variable, 'ANTHROPIC_SMALL_FAST_MODEL'] : [variable]
}

function prefixOf(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf('/'))).toLowerCase()
}

function literalAddress(name: string, { env, providers }: Naming): Address {
  const prefix = prefixOf(name)
  const named = providers.get(prefix)
  const id = named ? name.slice(prefix.length + 1) : name
  if (!id) throw new UserError(`"${name}" names no model. Write provider/model; \`reins models\` lists some.`)
  const provider = named ?? (providers.get(homeProvider(env)) as Provider)
  if (named || !prefix) return { provider, id: providerId(id, provider, env) }

  const names = [...providers.keys()]
  const meant = likelyMeant(prefix, names)
  // Gateways and Bedrock have ids with slashes in them.
  if (!meant && (provider.name !== 'anthropic' || env.ANTHROPIC_BASE_URL)) return { provider, id }
  const fix = meant
    ? `Did you mean "${meant}"?`
    : `Use one of ${names.join(', ')}, or add it to ~/.reins/settings.json.`
  throw new UserError(`The model "${name}" names an unknown provider. ${fix}`)
}

/** A provider of Claude models also takes Anthropic's own ids, and aliases as in `bedrock/opus`. */
function providerId(id: string, provider: Provider, env: Env): string {
  const claude = Object.hasOwn(CLAUDE_ALIASES, id) ? (CLAUDE_ALIASES[id] as string) : id
  return (claude.startsWith('claude-') && provider.claudeId?.(claude, env)) || id
}
