// One settings file, or one flag's worth of settings.
import { isObject } from '../../base/schema.ts'
import { jsonValue, setJsonValue } from '../../store/json-edit.ts'
import { readHooks } from '../hooks/hooks.ts'
import { didYouMean } from '../problems.ts'
import { asText, checkedMembers, replaceWith } from '../reading/checks.ts'
import { childPart, itemParts, originOf } from '../reading/json-part.ts'
import { maskValue } from '../reading/masking.ts'
import { admits, report, reportSpelling } from '../reading/reader.ts'
import { isEditAlias, isMalformed, parseToolPattern, rulesFrom } from '../rules/grammar.ts'
import { reviewPattern } from '../rules/review.ts'
import { isKnownTool, TOOL_NAMES } from '../rules/tool-names.ts'
import type { Behavior, Hook, JsonPart, Rule, Scope, ToolPattern } from '../types.ts'
import type { Settings } from './schema.ts'
import { type LayerReader, readSettingValues } from './values.ts'

export interface Layer {
  scope: Scope
  settings: Settings
  env: Record<string, string>
  rules: Rule[]
  hooks: Hook[]
}

/** With these a project could choose the settings, or the trust, of a Reins that one of its commands starts. */
const RESERVED_VARIABLES = /^(HOME|REINS_(HOME|TRUST|MANAGED_DIR)|CLAUDE_(CONFIG_DIR|CODE_PLUGIN_(CACHE|SEED)_DIR))$/
/** A number under one of these names is a limit, and needs no trust. */
const LIMIT_VARIABLES = /^(CLAUDE_CODE_MAX_\w+|MAX_\w+_TOKENS|(BASH|MCP|API)_\w*(TIMEOUT|TIMEOUT_MS|OUTPUT_LENGTH))$/

export function readLayer(part: JsonPart, reader: LayerReader): Layer {
  const layer = { scope: reader.scope, settings: {}, env: {}, rules: [], hooks: [] }
  if (!isObject(part.value)) return report(reader, part, 'fatal', 'Settings must be a JSON object.') ?? layer
  const listed = (behavior: Behavior): Rule[] => readRules(childPart(part, 'permissions', behavior), behavior, reader)
  return {
    ...layer,
    settings: withSandboxConsent(readSettingValues(part, reader), part, reader),
    env: readEnv(childPart(part, 'env'), reader),
    rules: [...listed('deny'), ...listed('ask'), ...listed('allow'), ...readAllowTools(part, reader)],
    hooks: readHooks(childPart(part, 'hooks'), reader),
  }
}

export function checkedRules(patterns: ToolPattern[], part: JsonPart, behavior: Behavior, reader: LayerReader): Rule[] {
  const usable = patterns.filter((pattern) => {
    reviewPattern(pattern, part, reader)
    if (isMalformed(pattern)) return false
    if (behavior === 'allow') return admits(reader, { summary: `allow ${pattern.text}`, part })
    const fix = isKnownTool(pattern.tool) ? undefined : didYouMean(pattern.tool, TOOL_NAMES)
    if (fix)
      report(
        reader,
        part,
        'warning',
        `The ${behavior} rule "${pattern.text}" names no tool, so it guards nothing.`,
        fix,
      )
    return true
  })
  return rulesFrom(usable, behavior, originOf(part, reader), reader.anchor)
}

function readRules(list: JsonPart, behavior: Behavior, reader: LayerReader): Rule[] {
  return itemParts(list).flatMap((part) => {
    const text = asText(part.value)
    const pattern = parseToolPattern(text) ?? { tool: text, text }
    const rules = checkedRules([pattern], part, behavior, reader)
    if (isEditAlias(pattern)) {
      const proper = `Edit(${pattern.specifier})`
      const isRedundant = [list.value].flat().includes(proper)
      const spelling = { written: `"${text}"`, proper: `"${proper}"`, repair: replaceWith(part, proper) }
      if (!isRedundant) reportSpelling(reader, part, spelling)
    }
    return rules
  })
}

function readAllowTools(settings: JsonPart, reader: LayerReader): Rule[] {
  const list = childPart(settings, 'allowTools')
  if (list.value === undefined) return []
  const rules = readRules(list, 'allow', reader)
  const repair = (text: string): string => {
    const joined = [jsonValue(text, ['permissions', 'allow']) ?? [], jsonValue(text, list.path)].flat()
    return setJsonValue(setJsonValue(text, ['permissions', 'allow'], [...new Set(joined)]), list.path, undefined)
  }
  reportSpelling(reader, list, { written: '"allowTools"', proper: '"permissions": {"allow": […]}', repair })
  return rules
}

function readEnv(env: JsonPart, reader: LayerReader): Record<string, string> {
  const entries = checkedMembers(env, '"env"', reader).filter(([name, part]) => {
    const value = asText(part.value)
    if (typeof part.value === 'object' || /^$|[=\0]/.test(name) || value.includes('\0'))
      return report(reader, part, 'error', `The variable "${name}" is skipped. It needs a plain name and a text.`)
    if (reader.admit && RESERVED_VARIABLES.test(name))
      return report(reader, part, 'warning', `The variable ${name} is skipped: a project may not set it.`)
    if (name === 'CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS' && /^(1|true)$/.test(value))
      report(reader, part, 'warning', `${name} has no effect: Reins does not support agent teams.`)
    if (LIMIT_VARIABLES.test(name) && /^\d+$/.test(value)) return true
    return admits(reader, { summary: `env ${name}=${maskValue(name, value)}`, content: value, part })
  })
  return Object.fromEntries(entries.map(([name, part]) => [name, asText(part.value)]))
}

/** Turning the sandbox on also lets commands run in it unasked. Without trust, only the confinement applies. */
function withSandboxConsent(settings: Settings, part: JsonPart, reader: LayerReader): Settings {
  const { sandbox } = settings
  if (!sandbox?.enabled || sandbox.autoAllowBashIfSandboxed !== undefined) return settings
  const summary = 'sandbox.enabled: commands run in the sandbox unasked'
  if (admits(reader, { summary, part: childPart(part, 'sandbox', 'enabled') })) return settings
  return { ...settings, sandbox: { ...sandbox, autoAllowBashIfSandboxed: false } }
}
