// Mistakes in what a command hook does, as far as its text shows them. Most come from tutorials.
import { matcherFits } from '../../../extensions/hooks/match.ts'
import { HOOK_EVENTS } from '../../../setup/hooks/events.ts'
import type { Hook } from '../../../setup/types.ts'
import { error, type Finding, type Place, placeOf, warning } from './finding.ts'
import type { Script } from './programs.ts'

/** The command line, or one script that it runs. */
export interface Code {
  text: string
  isInline: boolean
  placeOf(text: string): Place
  /** Turns a change of the code into a change of its file. */
  repair(change: (code: string) => string): Finding['repair']
}

interface Subject {
  hook: Hook
  code: Code
  /** All the hook's code together. */
  whole: string
  /** Whether the same code also serves an event that can block. */
  isShared: boolean
}

const EXIT_1 = /(?<!\bcd .{1,200}\|\| *)\bexit[ (]+1\b/
const EXIT_2 = /\b(exit[ (]+|return |exitCode = |SystemExit\()2\b/
const DENIAL = /permissionDecision\W+deny|decision\W+block/i
const SPEAKS_TO_MODEL = /additionalContext|permissionDecision|decision\W+block/
const REFUSING_WORDS = /\b(block(ed|ing)?|denied|deny|forbidden|not allowed|refus\w+|protected|dangerous)\b/i
const CHECKER = /\b(tsc|mypy|pyright|eslint|ruff check|cargo (check|clippy)|go vet)\b(?!.*--fix)/
const SAYS_BLOCKED = /["']blocked\b|permissionDecision/i
const GUARDS_COMMANDS = /["'(|]rm -rf|\b(not allowed|dangerous|forbidden)\b/i
const MAX_PLAIN_LINES = 12
const FILE_TOOLS = ['Read', 'Edit', 'Write']
const TUTORIAL_VARIABLES = ['CLAUDE_FILE_PATH', 'CLAUDE_TOOL_NAME']
/** Sets both from the event where they are missing, so only Claude Code needs jq. `@sh` quotes the values. */
const READ_EVENT = `[ -n "$CLAUDE_TOOL_NAME" ] || eval "$(jq -r '@sh "export CLAUDE_TOOL_NAME=\\(.tool_name) CLAUDE_FILE_PATH=\\(.tool_input.file_path // "")"')"; `

const CHECKS: ((subject: Subject) => Finding | undefined)[] = [
  tutorialVariables,
  undefinedVariables,
  pathField,
  blocksWithExit1,
  cannotBlock,
  approvesWithExit0,
  unheardChecker,
  rewritesPrompt,
]

export function checkHookCode(hook: Hook, codes: readonly Code[], isShared: boolean): Finding[] {
  const whole = codes.map(({ text }) => text).join('\n')
  return codes.flatMap((code) => CHECKS.flatMap((check) => check({ hook, code, whole, isShared }) ?? []))
}

export function inlineCode(command: string, { origin }: Hook): Code {
  const inJson = (change: (code: string) => string) => (text: string) =>
    text.replaceAll(JSON.stringify(command), () => JSON.stringify(change(command)))
  return {
    text: command,
    isInline: true,
    placeOf: () => placeOf(JSON.stringify(command).slice(0, 24), origin),
    repair: (change) => (origin.file.endsWith('.json') ? inJson(change) : undefined),
  }
}

export function scriptCode({ file, text }: Script): Code {
  return {
    text: text.replace(/^\s*(#|\/\/).*/gm, ''),
    isInline: false,
    placeOf: (found) => placeOf(found, { file, line: 1 }),
    repair: (change) => change,
  }
}

function tutorialVariables({ code, whole }: Subject): Finding | undefined {
  const isSet = (name: string): boolean => new RegExp(`\\b${name}:?=`).test(whole)
  const used = TUTORIAL_VARIABLES.filter((name) => new RegExp(`\\b${name}\\b`).test(code.text) && !isSet(name))
  const [first] = used
  if (!first) return undefined
  const names = used.map((name) => `$${name}`).join(' and ')
  const message = `Reins sets ${names}, but Claude Code does not, so there this hook sees nothing.`
  const finding = warning(
    code.placeOf(first),
    message,
    'Read tool_input.file_path and tool_name from the JSON on stdin.',
  )
  // Reading the event uses up stdin, so this suits only a command that does not read it too.
  if (!code.isInline || whole !== code.text || /\b(jq|cat|read|stdin)\b/.test(whole)) return finding
  return { ...finding, repair: code.repair((text) => READ_EVENT + text) }
}

function undefinedVariables({ code, whole }: Subject): Finding | undefined {
  const name = /\$\{?((?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT)\w*|CLAUDE_FILE_PATHS)\b(?!:-[^}])/.exec(code.text)?.[1]
  if (!name || new RegExp(`\\b${name}:?=|\\bread\\b.*\\b${name}\\b`).test(whole)) return undefined
  const message = `$${name} is never set, here or in Claude Code, so this hook sees nothing.`
  return error(code.placeOf(name), message, 'Read the JSON on stdin, for example with jq -r .tool_input.file_path.')
}

function pathField({ hook, code, whole }: Subject): Finding | undefined {
  const [found] =
    /tool_input\??\.path\b|tool_input["']\]\[["']path["']|tool_input\.get\(["']path["']/.exec(code.text) ?? []
  if (!found || whole.includes('file_path') || !FILE_TOOLS.some((tool) => matcherFits(hook.matcher, tool)))
    return undefined
  const message = 'Reins gives file tools a tool_input.path, but Claude Code does not, so there this hook misses them.'
  const repair = code.repair((text) =>
    text
      .replace(/(\b\w+\??\.tool_input\??\.)path\b(?!\s*=[^=])/g, '($1file_path ?? $1path)')
      .replace(/(jq\s+(?:-\w+\s+)*)\.tool_input\.path(?=[\s)]|$)/g, "$1'.tool_input.path'")
      .replace(/(?<=['"\s(])\.tool_input\.path\b(?!\s*\|?=[^=])/g, '(.tool_input.file_path // .tool_input.path)'),
  )
  return { ...warning(code.placeOf(found), message, 'Read tool_input.file_path first.'), repair }
}

/** In a long script, an exit code may well stand for something else than a refusal. */
function seemsGuard({ text }: Code): boolean {
  return text.split('\n').filter(Boolean).length <= MAX_PLAIN_LINES || REFUSING_WORDS.test(text)
}

function blocksWithExit1({ hook, code, whole }: Subject): Finding | undefined {
  const [found] = EXIT_1.exec(code.text) ?? []
  const isGuard = HOOK_EVENTS[hook.event].refusal === 'stop' && hook.event !== 'WorktreeCreate'
  if (!found || !isGuard || hook.onFailure === 'block' || EXIT_2.test(whole) || DENIAL.test(whole)) return undefined
  if (!seemsGuard(code)) return undefined
  const fix = 'Exit with 2 to block.'
  if (!/["']blocked\b/i.test(code.text))
    return (code.isInline ? error : warning)(
      code.placeOf(found),
      'Exit code 1 is only a failure: the action goes ahead, so this guard stops nothing.',
      fix,
    )
  const message =
    'Reins takes exit code 1 with "BLOCKED" on stderr as a refusal, but in Claude Code the action goes ahead.'
  const repair = code.repair((text) => text.replace(/(["']blocked\b[^\n]*\n?[^\n]*?\bexit[ (]+)1\b/gi, '$12'))
  return { ...warning(code.placeOf(found), message, fix), repair }
}

function cannotBlock({ hook: { event, matcher, handler }, code, isShared }: Subject): Finding | undefined {
  const { refusal } = HOOK_EVENTS[event]
  const [found] = EXIT_2.exec(code.text) ?? DENIAL.exec(code.text) ?? []
  if (!found || isShared) return undefined
  const place = code.placeOf(found)
  if (handler.type === 'command' && handler.async && !handler.asyncRewake && refusal === 'stop')
    return error(place, 'Nothing waits for an "async" hook, so this guard cannot block.', 'Remove "async".')
  if (refusal === 'stop') return undefined
  if (refusal === 'feedback') {
    const message = `${event} comes after the tool has run, so this guard cannot block it.`
    const isGuard = SAYS_BLOCKED.test(code.text) || (matcherFits(matcher, 'Bash') && GUARDS_COMMANDS.test(code.text))
    return isGuard ? warning(place, message, 'Move it to PreToolUse.') : undefined
  }
  if (!seemsGuard(code)) return undefined
  if (event === 'PermissionRequest' && code.text.includes('behavior')) return undefined
  const fix =
    event === 'PermissionRequest' ? 'Move it to PreToolUse.' : 'Guard on PreToolUse, UserPromptSubmit or Stop.'
  return warning(place, `A ${event} hook cannot block in this way, so the action goes ahead whatever it answers.`, fix)
}

function approvesWithExit0({ hook, code }: Subject): Finding | undefined {
  const [found, saysSo] = /^(echo ["']?(?:allow|approve)\w*["']?\s*(?:;|&&)\s*)?exit 0$/i.exec(code.text) ?? []
  const isApproval = hook.event === 'PermissionRequest' ? found : hook.event === 'PreToolUse' && saysSo
  if (!isApproval) return undefined
  return warning(
    code.placeOf(''),
    'Exit code 0 approves nothing: the usual permission check still runs.',
    'Add an allow rule.',
  )
}

function unheardChecker({ hook, code, whole }: Subject): Finding | undefined {
  const [checker] = (code.isInline && hook.event === 'PostToolUse' && CHECKER.exec(code.text)) || []
  if (!checker || EXIT_2.test(whole) || SPEAKS_TO_MODEL.test(whole) || /\s>>?\s*[^&\s]|\btee\b/.test(whole))
    return undefined
  const message = `The model never sees what ${checker} finds, as a PostToolUse hook's plain output is not passed on.`
  return warning(code.placeOf(''), message, 'Print it to stderr and exit with 2.')
}

function rewritesPrompt({ hook, code }: Subject): Finding | undefined {
  const [found] =
    /\b(updated|modified)Prompt\W{1,2}\s*:|\b(updated|modified)Prompt:|['"]\.prompt\s*[|+]?=[^=]/.exec(code.text) ?? []
  if (!found || hook.event !== 'UserPromptSubmit') return undefined
  const message = 'A UserPromptSubmit hook cannot change the prompt, so the model gets it as typed.'
  return warning(code.placeOf(found), message, 'Print text to add it as context, or exit with 2 to refuse the prompt.')
}
