// Hooks that can never fire, cannot start, or do not do what they seem to.

import { availableAgents } from '../../../extensions/agents/available.ts'
import { LIST_OF_NAMES, matcherFits } from '../../../extensions/hooks/match.ts'
import { HOOK_EVENTS, type HookEvent } from '../../../setup/hooks/events.ts'
import { didYouMean } from '../../../setup/problems.ts'
import { FOREIGN_TOOL_NAMES, TOOL_NAMES } from '../../../setup/rules/tool-names.ts'
import type { Hook, Setup } from '../../../setup/types.ts'
import { error, type Finding, type Place, placeOf, warning } from './finding.ts'
import { checkHookCode, inlineCode, scriptCode } from './hook-code.ts'
import { examineLaunch } from './programs.ts'
import { misspeltServer, unknownTool } from './tools.ts'

/** The events whose matchers see one of a fixed set of values. */
const SUBJECTS: Partial<Record<HookEvent, string>> = {
  SessionStart: 'startup resume clear compact fork',
  Setup: 'init maintenance',
  InstructionsLoaded: 'session_start nested_traversal path_glob_match include compact',
  Notification: `permission_prompt idle_prompt auth_success elicitation_dialog elicitation_url_dialog
    elicitation_complete elicitation_response agent_needs_input agent_completed`,
  ConfigChange: 'user_settings project_settings local_settings policy_settings skills',
  PreCompact: 'manual auto',
  PostCompact: 'manual auto',
  SessionEnd: 'clear resume logout prompt_input_exit bypass_permissions_disabled other',
}
const ALSO_COVERED: Record<string, string[]> = { Edit: ['Write', 'NotebookEdit'], Read: ['Grep', 'Glob'] }

export function allHooks({ hooks, skills, agents }: Setup): Hook[] {
  return [...hooks, ...[...skills, ...agents].flatMap((owner) => owner.hooks)]
}

export function checkHooks(setup: Setup): Finding[] {
  const hooks = allHooks(setup)
  return hooks.flatMap((hook) => [
    ...checkMatcher(hook, setup),
    ...checkCondition(hook),
    ...checkHandler(hook, hooks, setup),
  ])
}

function checkMatcher(hook: Hook, setup: Setup): Finding[] {
  const { event, matcher } = hook
  if (!matcher || matcher === '.*') return []
  const { subject } = HOOK_EVENTS[event]
  const place = hook.origin
  if (!subject)
    return [warning(place, `${event} ignores the matcher "${matcher}", so this hook always runs.`, 'Remove it.')]
  if (subject === 'tool_name') return checkToolMatcher(matcher, place, setup)
  const values =
    subject === 'agent_type' ? availableAgents(setup).map(({ name }) => name) : SUBJECTS[event]?.split(/\s+/)
  if (!values || values.some((value) => matcherFits(matcher, value))) return []
  const fix = didYouMean(matcher, values) ?? `It is compared with: ${values.join(', ')}.`
  return [(subject === 'agent_type' ? warning : error)(place, neverMatches(matcher), fix)]
}

function checkToolMatcher(matcher: string, place: Place, setup: Setup): Finding[] {
  const fitsATool = TOOL_NAMES.some((tool) => matcherFits(matcher, tool))
  if (!LIST_OF_NAMES.test(matcher)) {
    const server = misspeltServer(matcher, setup)
    if (server) return [warning(place, `The matcher "${matcher}" names no MCP server that is set up.`, server)]
    // The loader has reported `Bash(…)`, and a pattern in lower case may be meant for some server's tools.
    const mayFit = fitsATool || /mcp|^[A-Z]\w+\(|^\.\*\(?[a-z_]/.test(matcher)
    return mayFit
      ? []
      : [error(place, neverMatches(matcher), 'A matcher sees the name of the tool alone. Use "if" for more.')]
  }
  return matcher.split(/[|,]/).flatMap((written) => {
    const name = written.trim()
    if (/^mcp__(?!.+__.)/.test(name))
      return error(
        place,
        `${neverMatches(name)} Plain names are compared whole.`,
        `Write "${name.replace(/__$/, '')}__.*".`,
      )
    if (FOREIGN_TOOL_NAMES.includes(name))
      return fitsATool
        ? []
        : warning(
            place,
            `${neverMatches(name)} Reins has no such tool.`,
            name === 'MultiEdit' ? 'Write "Edit".' : undefined,
          )
    const fix = name ? unknownTool(name, setup) : undefined
    return fix ? (fitsATool ? warning : error)(place, `${neverMatches(name)} There is no such tool.`, fix) : []
  })
}

function neverMatches(matcher: string): string {
  return `The matcher "${matcher}" can never match, so the hook does not run for it.`
}

function checkCondition({ event, matcher, if: condition, origin }: Hook): Finding[] {
  if (!condition) return []
  const place = placeOf('"if"', origin)
  if (HOOK_EVENTS[event].subject !== 'tool_name')
    return [error(place, `A ${event} hook with "if" never runs: only tool events have a call to test.`, 'Remove "if".')]
  if (!TOOL_NAMES.includes(condition.tool)) return []
  const covered = [condition.tool, ...(ALSO_COVERED[condition.tool] ?? [])]
  if (covered.some((tool) => matcherFits(matcher, tool))) return []
  return [
    error(
      place,
      `This hook never runs: no call fits both "${matcher}" and "${condition.text}".`,
      'Change one of them.',
    ),
  ]
}

function checkHandler(hook: Hook, hooks: readonly Hook[], setup: Setup): Finding[] {
  const { event, handler, origin } = hook
  const owner = `The ${event} hook`
  if (handler.type === 'mcp_tool' && !setup.mcpServers.some(({ name }) => name === handler.server))
    return [
      error(
        origin,
        `${owner} fails: there is no MCP server "${handler.server}".`,
        'Add the server, or correct the name.',
      ),
    ]
  if (handler.type === 'http' && !URL.canParse(handler.url))
    return [error(origin, `${owner} fails: its "url" is no address.`)]
  if (handler.type !== 'command') return []
  const { command, args } = handler
  const inline = inlineCode(command, hook)
  const { findings, scripts } = examineLaunch(
    { command, args, owner, place: inline.placeOf(''), plugin: origin.plugin },
    setup,
  )
  const isShared = hooks.some(
    (other) =>
      other.event !== event &&
      HOOK_EVENTS[other.event].refusal === 'stop' &&
      other.handler.type === 'command' &&
      scripts.some(({ file }) => JSON.stringify(other.handler).includes(file.replace(/.*\//, ''))),
  )
  return [...findings, ...checkHookCode(hook, [...(args ? [] : [inline]), ...scripts.map(scriptCode)], isShared)]
}
