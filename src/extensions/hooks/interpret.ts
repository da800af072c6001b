// Stage three: what a reply means, given the event's row in the table and the hook's `onFailure`. No I/O.
import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { HOOK_EVENTS } from '../../setup/hook-events.ts'
import type { Hook } from '../../setup/types.ts'
import { describeHook } from './describe.ts'
import { findJsonObjects } from './find-json.ts'
import { merge } from './merge.ts'
import { isHookOutput, readOutput } from './output.ts'
import { withoutPathAlias } from './path-alias.ts'
import type { Answer, Invocation, Reply } from './types.ts'

type Subject = Pick<Invocation, 'hook' | 'input' | 'timeoutMs'>

const MAX_CAUSE = 500
/** A script can go on to exit with 0 after the shell has failed to find one of its programs. */
const PROGRAM_NOT_FOUND = /^.*\d: .+: (command )?not found$/m
const OPENS_AS_OUTPUT = /\{\s*"?(hookSpecificOutput|decision|permissionDecision|continue|systemMessage)"?\s*:/
const READS_AS_REFUSAL = /[dD]ecision"?\s*:\s*"?(deny|block|ask)\b/

export function interpret(reply: Reply, subject: Subject): Answer {
  const { hook, timeoutMs } = subject
  switch (reply.ending) {
    case 'cancelled':
      return { ...silence(), block: hook.event === 'PreToolUse' ? 'The call was interrupted.' : undefined }
    case 'timeout':
      return withoutVerdict(hook, `gave no answer within ${timeoutMs / 1000} s and was ended`)
    case 'unavailable': {
      const printed = readStdout(reply.stdout, subject)
      const answer = withoutVerdict(hook, `could not run: ${clip(reply.stderr, MAX_CAUSE)}`)
      return printed.block ? { ...answer, block: printed.block } : answer
    }
    case 'answered':
      return answered(reply, subject)
  }
}

function answered({ code, stdout, stderr: rawStderr }: Reply, subject: Subject): Answer {
  const { hook } = subject
  const { refusal, stdoutIsContext } = HOOK_EVENTS[hook.event]
  const stderr = rawStderr.trim()
  const { plainText, ...answer } = readStdout(stdout, subject)
  const isUnreadable = OPENS_AS_OUTPUT.test(plainText) && !stdoutIsContext
  if (code === 0 && isUnreadable && READS_AS_REFUSAL.test(plainText) && answer.block === undefined)
    return withoutVerdict(hook, `printed a verdict that is not valid JSON: ${clip(plainText, MAX_CAUSE)}`)
  if (code === 0 && stdoutIsContext && plainText) answer.context.unshift(plainText)
  if (code === 0 && hook.event === 'WorktreeCreate' && plainText)
    answer.output.worktreePath = plainText.split('\n').at(-1)

  const fault = code === 0 && isUnreadable ? 'printed JSON that does not parse' : failureOf(code, stderr, hook)
  answer.failure = (answer.failure ?? fault) && `${describeHook(hook)} ${answer.failure ?? fault}`
  const failsClosed = answer.failure && (hook.onFailure === 'block' || (code !== 0 && hook.event === 'WorktreeCreate'))
  const refusesByExit = code === 2 || (code !== 0 && /^\W{0,4}blocked\b/i.test(stderr))
  if (refusesByExit && (refusal === 'stop' || refusal === 'feedback')) answer.block ??= ''
  else if (refusesByExit) answer.failure = cannotBlock(hook, stderr)
  if (answer.block === '') answer.block = stderr || plainText || `${describeHook(hook)} refused, and gave no reason.`
  if (failsClosed && canBlock(hook)) answer.block ??= answer.failure
  if (answer.block === undefined || canBlock(hook)) return answer
  return { ...answer, block: undefined, failure: cannotBlock(hook, answer.block) }
}

function failureOf(code: number, stderr: string, { handler }: Hook): string | undefined {
  if (code === 2) return undefined
  const cause = clip(stderr, MAX_CAUSE)
  if (handler.type !== 'command') return code === 0 ? undefined : `failed: ${cause}`
  if (code !== 0) return `failed with exit code ${code}${cause && `: ${cause}`}`
  const complaint = PROGRAM_NOT_FOUND.exec(stderr)?.[0]
  return complaint && `calls a program that is not there: ${clip(complaint, MAX_CAUSE)}`
}

/** A guard that never judged the call must not let it through. */
function withoutVerdict(hook: Hook, cause: string): Answer {
  const failure = `${describeHook(hook)} ${cause}`
  const answer = { ...silence(), failure }
  const hostGuards = hook.handler.type === 'callback' && ['PreToolUse', 'UserPromptSubmit'].includes(hook.event)
  if (hook.onFailure === 'block' || hostGuards || hook.event === 'WorktreeCreate')
    return canBlock(hook) ? { ...answer, block: failure } : answer
  const asks = hook.event === 'PreToolUse' && hook.onFailure !== 'continue'
  return asks ? { ...answer, permission: { behavior: 'ask', reason: failure } } : answer
}

function readStdout(stdout: string, { hook, input }: Subject): Answer & { plainText: string } {
  const text = stdout.trim()
  if (!text) return { ...silence(), plainText: '' }
  const whole = parseJson(text)
  const found = isObject(whole) ? [{ value: whole, text }] : verdictsAmidText(text, input)
  const answers = found.map(({ value }) => readOutput(value, hook.event))
  const answer = merge(answers)
  return {
    ...answer,
    updatedInput: answer.updatedInput && withoutPathAlias(answer.updatedInput, input),
    failure: answers.find(({ failure }) => failure)?.failure,
    systemMessage: answers.find(({ systemMessage }) => systemMessage)?.systemMessage,
    plainText: found.reduce((rest, json) => rest.replace(json.text, ''), text).trim(),
  }
}

/** A hook that logs the call may repeat JSON which the model wrote. That is not the hook's own word. */
function verdictsAmidText(text: string, input: JsonObject): ReturnType<typeof findJsonObjects> {
  const found = findJsonObjects(text).filter(({ value }) => isHookOutput(value))
  const letters = (source: string): string => source.replace(/\\[nrt]|[^A-Za-z]/g, '')
  const event = found.length > 0 ? letters(JSON.stringify(input)) : ''
  const mayRefuse = (json: string): boolean => READS_AS_REFUSAL.test(json)
  return found.filter((json) => mayRefuse(json.text) || !event.includes(letters(json.text))).slice(-8)
}

function canBlock({ event }: Hook): boolean {
  const { refusal } = HOOK_EVENTS[event]
  return refusal === 'stop' || refusal === 'feedback' || event === 'PermissionRequest'
}

function cannotBlock(hook: Hook, reason: string): string {
  const why = hook.event === 'PermissionRequest' ? 'only a JSON decision counts there' : 'that event cannot be blocked'
  return `${describeHook(hook)} objected, but ${why}${reason && `: ${clip(reason, MAX_CAUSE)}`}`
}

function silence(): Answer {
  return { context: [], output: {} }
}
