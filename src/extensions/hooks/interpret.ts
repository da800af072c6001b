// What a hook's reply means, given the event's row in the table and the hook's `onFailure`. No I/O.
import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { HOOK_EVENTS } from '../../setup/hooks/events.ts'
import type { Hook } from '../../setup/types.ts'
import { describeHook } from './describe.ts'
import { type FoundJson, findJsonObjects } from './find-json.ts'
import { merge } from './merge.ts'
import { isHookOutput, readOutput } from './output.ts'
import { withoutPathAlias } from './path-alias.ts'
import type { Answer, Invocation, Reply } from './types.ts'

type Subject = Pick<Invocation, 'hook' | 'input' | 'timeoutMs'>

const MAX_CAUSE = 500
const MAX_VERDICTS = 16
/** A script can go on to exit with 0 after the shell has failed to find one of its programs. */
const PROGRAM_NOT_FOUND = /^.{0,200}\d: .{1,200}: (command )?not found$/m
const SAYS_BLOCKED = /^\W{0,4}blocked\b/i
const OPENS_AS_OUTPUT = /\{\s*"?(hookSpecificOutput|decision|permissionDecision|continue|systemMessage)"?\s*:/
const READS_AS_REFUSAL = /[dD]ecision"?\s*:\s*"?(deny|block|ask)\b/

export function interpret(reply: Reply, subject: Subject): Answer {
  const { hook, timeoutMs } = subject
  switch (reply.ending) {
    case 'cancelled':
      return { ...silence(), block: isGuard(hook) ? 'It was interrupted.' : undefined }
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

function answered({ code, stdout, stderr }: Reply, subject: Subject): Answer {
  const { hook } = subject
  const { plainText, ...printed } = readStdout(stdout, subject)
  const isGarbled = code === 0 && !HOOK_EVENTS[hook.event].stdoutIsContext && OPENS_AS_OUTPUT.test(plainText)
  if (isGarbled && READS_AS_REFUSAL.test(plainText) && printed.block === undefined)
    return withoutVerdict(hook, `printed a verdict that is not valid JSON: ${clip(plainText, MAX_CAUSE)}`)

  const fault = printed.failure ?? (isGarbled ? 'printed JSON that does not parse' : failureOf(code, stderr, hook))
  const failure = fault && `${describeHook(hook)} ${fault}`
  const answer = { ...(code === 0 ? withPlainText(printed, plainText, hook) : printed), failure }
  const refusesByExit = code === 2 || (code !== 0 && SAYS_BLOCKED.test(stderr.trim()))
  if (!refusesByExit && printed.block === undefined)
    return failure && failsClosed(hook) && (code !== 0 || hook.onFailure) ? { ...answer, block: failure } : answer

  const reason = printed.block || stderr.trim() || plainText
  const counts = printed.block === undefined ? blocksByExit(hook) : canBlock(hook)
  if (!counts) return { ...answer, block: undefined, failure: cannotBlock(hook, reason) }
  return { ...answer, block: reason || `${describeHook(hook)} refused, and gave no reason.` }
}

function withPlainText(answer: Answer, text: string, { event }: Hook): Answer {
  if (!text) return answer
  if (event === 'WorktreeCreate') return { ...answer, output: { worktreePath: text.split('\n').at(-1) } }
  return HOOK_EVENTS[event].stdoutIsContext ? { ...answer, context: [text, ...answer.context] } : answer
}

function failureOf(code: number, stderr: string, { handler }: Hook): string | undefined {
  if (code === 2) return undefined
  const cause = clip(stderr.trim(), MAX_CAUSE)
  if (handler.type !== 'command') return code === 0 ? undefined : `failed: ${cause}`
  if (code !== 0) return `failed with exit code ${code}${cause && `: ${cause}`}`
  const complaint = PROGRAM_NOT_FOUND.exec(stderr)?.[0]
  return complaint && `calls a program that is not there: ${clip(complaint, MAX_CAUSE)}`
}

/** A guard that never judged the call must not let it through. */
function withoutVerdict(hook: Hook, cause: string): Answer {
  const failure = `${describeHook(hook)} ${cause}`
  const answer = { ...silence(), failure }
  const hostGuards = hook.handler.type === 'callback' && isGuard(hook)
  if (failsClosed(hook) || hostGuards) return { ...answer, block: failure }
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

/** A hook that logs the call may repeat JSON which the model wrote. That must not count as its verdict. */
function verdictsAmidText(text: string, input: JsonObject): FoundJson[] {
  const found = findJsonObjects(text).filter(({ value }) => isHookOutput(value))
  const event = found.length > 0 ? lettersOf(JSON.stringify(input)) : ''
  const isOwn = (json: FoundJson): boolean => READS_AS_REFUSAL.test(json.text) || !event.includes(lettersOf(json.text))
  return found.slice(-MAX_VERDICTS).filter(isOwn)
}

/** Only the letters, so that two texts compare equal however they were quoted or laid out. */
function lettersOf(text: string): string {
  return text.replace(/\\[nrt]|[^A-Za-z]/g, '')
}

/** It decides whether a call may run, or whether a prompt may reach the model. */
function isGuard({ event }: Hook): boolean {
  return event === 'PreToolUse' || event === 'UserPromptSubmit'
}

function blocksByExit({ event }: Hook): boolean {
  return ['stop', 'feedback'].includes(HOOK_EVENTS[event].refusal)
}

function canBlock(hook: Hook): boolean {
  return blocksByExit(hook) || hook.event === 'PermissionRequest'
}

/** A WorktreeCreate hook does the work itself, so nothing can go ahead without it. */
function failsClosed(hook: Hook): boolean {
  return hook.event === 'WorktreeCreate' || (hook.onFailure === 'block' && canBlock(hook))
}

function cannotBlock(hook: Hook, reason: string): string {
  const why = hook.event === 'PermissionRequest' ? 'only a JSON decision counts there' : 'that event cannot be blocked'
  return `${describeHook(hook)} objected, but ${why}${reason && `: ${clip(reason, MAX_CAUSE)}`}`
}

function silence(): Answer {
  return { context: [], output: {} }
}
