// Reads a `hooks` object, wherever it stands: in settings, in a plugin or in frontmatter.
// Repairs are applied in the order reported. Inner ones come first, since an outer one changes the path to them.
import { isObject, type JsonObject } from '../../base/schema.ts'
import { jsonNode, jsonValue, renameJsonKey, setJsonValue } from '../../store/json-edit.ts'
import { didYouMean } from '../problems.ts'
import { checkedMembers } from '../reading/checks.ts'
import { childPart, itemParts, originOf } from '../reading/json-part.ts'
import { admits, type Reader, report, reportSpelling } from '../reading/reader.ts'
import { parseToolPattern } from '../rules/grammar.ts'
import type { Hook, HookHandler, JsonPart } from '../types.ts'
import { HOOK_EVENTS, type HookEvent } from './events.ts'
import { describeHandler, noteMissingType, readHandler, readHookOptions } from './handlers.ts'
import { readMatcher } from './matcher.ts'

const EVENT_NAMES = Object.keys(HOOK_EVENTS) as HookEvent[]

/** `owner` names the skill or agent whose frontmatter holds them. */
export function readHooks(part: JsonPart, reader: Reader, owner?: string): Hook[] {
  const members = checkedMembers(part, '"hooks"', reader)
  const hooks = members.flatMap(([name, groups]) => readEvent(name, groups, reader, owner))
  for (const [name, groups] of members) {
    const event = eventNamed(name)
    if (!event || event === name) continue
    const repair = (text: string): string => renameEvent(text, groups, event)
    reportSpelling(reader, groups, { written: `"${name}"`, proper: `"${event}"`, repair })
  }
  return hooks
}

export function eventNamed(name: string): HookEvent | undefined {
  const plain = name.replace(/[_-]/g, '').toLowerCase()
  return EVENT_NAMES.find((event) => event.toLowerCase() === plain)
}

function isRemark(name: string, value: unknown): boolean {
  return typeof value === 'string' && /^(\/\/|[_$]|description$|comment$)/.test(name)
}

function readEvent(name: string, groups: JsonPart, reader: Reader, owner?: string): Hook[] {
  const event = eventNamed(name)
  if (!event) {
    const message = `"${name}" is not a hook event, so its hooks are skipped.`
    if (!isRemark(name, groups.value)) report(reader, groups, 'error', message, didYouMean(name, EVENT_NAMES))
    return []
  }
  const hooks = itemParts(groups).flatMap((group) => readGroup(group, event, reader, owner))
  if (HOOK_EVENTS[event].neverFires && hooks.length > 0) {
    const feature = event === 'PermissionDenied' ? 'auto mode' : 'agent teams'
    report(reader, groups, 'warning', `${event} hooks never run: Reins does not support ${feature}.`)
  }
  noteLoneValue(groups, reader)
  return hooks
}

function readGroup(group: JsonPart, event: HookEvent, reader: Reader, owner?: string): Hook[] {
  const scope = readMatcher(childPart(group, 'matcher'), event, reader)
  if (!scope) return []
  const list = childPart(group, 'hooks')
  const isFlat = list.value === undefined
  if (!isFlat && childPart(group, 'if').value !== undefined)
    report(reader, childPart(group, 'if'), 'warning', '"if" has no effect here.', 'Move it into each of the "hooks".')
  return (isFlat ? [group] : itemParts(list)).flatMap((entry) => {
    const hook = readHook(entry, { event, ...scope }, reader)
    if (!hook) return []
    if (isFlat) noteFlatEntry(group, reader)
    else noteMissingType(entry, reader)
    if (entry === list) noteLoneValue(list, reader)
    const where = `${event}${scope.matcher ? ` (${scope.matcher})` : ''}${owner ? ` of ${owner}` : ''}`
    const summary = `hook ${where}: ${describeHandler(hook.handler)}`
    const content = [hook.handler, hook.if?.text]
    return admits(reader, { summary, content, runsCode: true, part: entry }) ? hook : []
  })
}

function readHook(entry: JsonPart, when: Pick<Hook, 'event' | 'matcher'>, reader: Reader): Hook | undefined {
  const what = `This ${when.event} hook`
  const handler = readHandler(entry, what, reader)
  if (!handler) return undefined
  if (!suitsEvent(handler, when.event))
    return report(reader, entry, 'error', `${what} is skipped. The event takes no hooks of type "${handler.type}".`)
  const hook = { ...when, handler, ...readHookOptions(entry, reader), origin: originOf(entry, reader) }
  const condition = childPart(entry, 'if')
  if (condition.value === undefined || condition.value === '') return hook
  const pattern = typeof condition.value === 'string' ? parseToolPattern(condition.value) : undefined
  if (pattern && !/\)\s*(\|\|?|,|&&)\s*[A-Z]\w+\(/.test(pattern.text)) return { ...hook, if: pattern }
  const fix = 'Write one rule, such as "Bash(git *)", and a hook for each further one.'
  return report(reader, condition, 'error', `${what} is skipped. Its "if" is not one permission rule.`, fix)
}

function suitsEvent({ type }: HookHandler, event: HookEvent): boolean {
  const { handlers } = HOOK_EVENTS[event]
  return type === 'prompt' || type === 'agent' ? handlers === 'all' : type !== 'http' || handlers !== 'local'
}

function noteFlatEntry(group: JsonPart, reader: Reader): void {
  const repair = (text: string): string => {
    const { matcher, ...handler } = jsonValue(text, group.path) as JsonObject
    return setJsonValue(text, group.path, { matcher, hooks: [{ type: 'command', ...handler }] })
  }
  const message = 'This hook has no inner "hooks" list. Reins runs it, but Claude Code does not.'
  report(reader, group, 'note', message, 'Write {"matcher": …, "hooks": [{"type": "command", …}]}.', repair)
}

function noteLoneValue(part: JsonPart, reader: Reader): void {
  if (!isObject(part.value)) return
  const repair = (text: string): string => setJsonValue(text, part.path, [jsonValue(text, part.path)])
  report(reader, part, 'note', 'Claude Code expects a list here, and ignores this hook.', 'Put it in [ ].', repair)
}

/** If the file has the proper key too, the two lists are joined. */
function renameEvent(text: string, { path }: JsonPart, event: HookEvent): string {
  const proper = [...path.slice(0, -1), event]
  if (!jsonNode(text, proper)) return renameJsonKey(text, path, event)
  const joined = [jsonValue(text, proper), jsonValue(text, path)].flat()
  return setJsonValue(setJsonValue(text, proper, joined), path, undefined)
}
