// Permission rules that never match, never decide, or grant more than their author may think.
import { join } from 'node:path'
import { likelyMeant } from '../../../base/text.ts'
import {
  domainOf,
  isBare,
  matchesHost,
  matchesWords,
  ruleNamesTool,
  wordPattern,
} from '../../../permissions/patterns.ts'
import { locationOf } from '../../../setup/problems.ts'
import { statOf } from '../../../setup/reading/files.ts'
import { isKnownTool, TOOL_NAMES } from '../../../setup/rules/tool-names.ts'
import type { Rule, Setup } from '../../../setup/types.ts'
import { error, type Finding, warning } from './finding.ts'
import { unknownTool, unsupportedFeature } from './tools.ts'

const STRENGTH = { allow: 0, ask: 1, deny: 2 }
const RUNS_ANYTHING = /^(bash|sh|zsh|eval|exec|env|sudo|xargs|python3?|node|ruby|perl)( -[ce])? ?\*$/
const ROOT_FOLDERS = /^\/(etc|home|Users|root|tmp|var|usr|opt|private)(?=\/)/

export function checkRules(setup: Setup): Finding[] {
  return setup.rules.flatMap(
    (rule) => unmatchable(rule, setup) ?? outranked(rule, setup) ?? overBroad(rule, setup) ?? [],
  )
}

function unmatchable(rule: Rule, setup: Setup): Finding | undefined {
  const { behavior, tool, text, origin } = rule
  // The loader reports a misspelt guard itself, at every start.
  if (behavior !== 'allow' && !isKnownTool(tool) && likelyMeant(tool, TOOL_NAMES)) return undefined
  const feature = behavior === 'allow' ? unsupportedFeature(tool) : undefined
  if (feature) return warning(origin, `The rule "${text}" has no effect: Reins does not support ${feature}.`)
  const fix = unknownTool(tool, setup) ?? nameFault(rule) ?? (isBare(rule) ? undefined : specifierFault(rule))
  if (!fix) return undefined
  const consequence = behavior === 'allow' ? 'allows' : 'guards'
  const severity = behavior === 'allow' || !isKnownTool(tool) ? warning : error
  return severity(
    origin,
    `The ${behavior} rule "${text}" can never match what it names, so it ${consequence} nothing.`,
    fix,
  )
}

function nameFault(rule: Rule): string | undefined {
  if (rule.tool.includes('.*')) return 'Rules take "*", not a regular expression.'
  return ruleNamesTool(rule, rule.tool) ? undefined : 'In an allow rule, "*" may stand only after mcp__server__.'
}

function specifierFault(rule: Rule): string | undefined {
  const { tool, specifier = '', behavior, anchor } = rule
  // `Tool(parameter:value)` fits any tool.
  if (behavior !== 'allow' && /^(?!domain|https?)[a-z_]+:[^*]/.test(specifier)) return undefined
  if (tool === 'WebFetch')
    return /^[^/:]+(:\d+)?$/.test(domainOf(rule) ?? '')
      ? undefined
      : 'Write WebFetch(domain:example.com), with the host alone.'
  if (tool === 'WebSearch' || (tool.startsWith('mcp__') && !specifier.includes(':'))) return `Write "${tool}" alone.`
  if (tool === 'Read' || tool === 'Edit') {
    const [folder] = ROOT_FOLDERS.exec(specifier) ?? []
    if (folder && !statOf(join(anchor, folder))) return `One "/" stands for ${anchor}. Write ${tool}(/${specifier}).`
    return /^\$\{?[A-Z]/.test(specifier) ? 'Variables are not expanded. Begin with "~/", "/" or "./".' : undefined
  }
  const hasInnerWildcard = tool === 'Bash' && /^[\w-]+:\*./.test(specifier)
  return hasInnerWildcard ? '":*" counts only at the end. Write " *".' : undefined
}

function outranked(rule: Rule, { rules }: Setup): Finding | undefined {
  const winner = rules.find((other) => STRENGTH[other.behavior] > STRENGTH[rule.behavior] && covers(other, rule))
  if (!winner) return undefined
  const message = `The ${rule.behavior} rule "${rule.text}" never decides: it is shadowed by the ${winner.behavior} rule "${winner.text}" (${locationOf(winner.origin)}).`
  return warning(rule.origin, message, `Remove it, or narrow the ${winner.behavior} rule.`)
}

/** Whether `wide` matches every call that `narrow` does. A `*` in `narrow` is covered only by a `*` in `wide`. */
function covers(wide: Rule, narrow: Rule): boolean {
  if (!ruleNamesTool(wide, narrow.tool)) return false
  if (isBare(wide) || isBare(narrow)) return isBare(wide)
  const [outer = '', inner = ''] = [wide.specifier, narrow.specifier]
  if (narrow.tool === 'WebFetch') return matchesHost(domainOf(wide) ?? '', domainOf(narrow) ?? '/')
  if (narrow.tool !== 'Read' && narrow.tool !== 'Edit') return matchesWords(outer, wordPattern(inner))
  const [folder, path] = [outer.replace(/^\.\/|\*\*$/g, ''), inner.replace(/^\.\//, '')]
  const sameBase = wide.anchor === narrow.anchor || !/^\/(?!\/)/.test(outer)
  return sameBase && (outer.endsWith('/**') && folder ? path.startsWith(folder) : folder === path)
}

function overBroad(rule: Rule, { settings }: Setup): Finding | undefined {
  const { behavior, tool, text, origin } = rule
  if (behavior !== 'allow') return undefined
  const specifier = wordPattern(rule.specifier ?? '')
  const broad = (reach: string, fix: string): Finding =>
    warning(origin, `The allow rule "${text}" is over-broad: it lets the model ${reach} unasked.`, fix)
  if (tool === 'Bash' && !settings.sandbox?.enabled) {
    if (isBare(rule) || RUNS_ANYTHING.test(specifier))
      return broad('run any program', 'Name the commands, as in Bash(npm test *).')
    if (/^rm( -\w+)? ?\*$/.test(specifier)) return broad('delete any file', 'Name the paths, as in Bash(rm -rf dist).')
  }
  const isEverywhere = (tool === 'Edit' || tool === 'Read') && /^(\/|~)\/\*\*(\/\*)?$/.test(specifier)
  return isEverywhere ? broad(`${tool.toLowerCase()} your keys and private files`, 'Name the folders.') : undefined
}
