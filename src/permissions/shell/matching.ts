// Matches `Bash(…)` patterns against a step. An allow rule must match the command as it is written. A deny or ask
// rule also matches its other spellings: without wrappers, variables or the program's folder.
import type { ToolPattern } from '../../setup/types.ts'
import { matchesWildcard, matchesWords, wordPattern } from '../patterns.ts'
import { toolPattern } from '../verdict.ts'
import { withFlagsAsIn } from './flag-order.ts'
import { parseGit } from './programs/git.ts'
import { type Arg, isFixed, isOneWord, joinArgs, list, literal, programOf, type Step } from './step.ts'

interface Spellings {
  /** The texts that allow rules are matched against, and those for deny and ask rules. */
  approvable: string[]
  catchable: string[]
  forms: Arg[][]
}

/** Variables that change how a program reports, but not what it runs or loads. */
const HARMLESS_VARIABLES = new Set(
  list(`CI NODE_ENV RAILS_ENV RACK_ENV MIX_ENV DEBUG LOG_LEVEL NO_COLOR FORCE_COLOR CLICOLOR TERM COLORTERM COLUMNS LINES
    LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE LC_TIME TZ RUST_LOG RUST_BACKTRACE GOOS GOARCH CGO_ENABLED GO111MODULE
    GOEXPERIMENT PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONIOENCODING PYTEST_DEBUG PYTEST_DISABLE_PLUGIN_AUTOLOAD
    CHARSET LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE`),
)

const OPEN_ENDED =
  /^(\w*sh|python[\d.]*|node|deno|ruby|perl|php|lua|env|sudo|doas|su|eval|exec|xargs|source|\.|trap|watch|setsid|ionice|flock|find|[gm]?awk|sed|ssh|rm|dd|chmod|chown|curl|wget|kill|pkill|export|time|timeout|command)$/
const HAS_SUBCOMMANDS = new Set(
  list(
    'git gh npm pnpm yarn bun npx bunx uv uvx poetry pip pip3 cargo go docker kubectl dotnet bundle mvn gradle terraform',
  ),
)
const PLAIN_WORD = /^[a-z][\w:.-]*$/i

const spellings = new WeakMap<Step, Spellings>()

export function isHarmlessVariable(name: string): boolean {
  return HARMLESS_VARIABLES.has(name)
}

/** Whether an allow rule covers the step. */
export function approves({ specifier = '' }: ToolPattern, step: Step, needsExactRule = false): boolean {
  // `./scripts/*` is about that folder, which `./scripts/../x` has left.
  const namesFolder = /\/\S*\*/.test(wordPattern(specifier)) && !specifier.includes('..')
  if (namesFolder && step.args.some(({ text }) => /\/\.\.(\/|$)/.test(text))) return false
  return spellingsOf(step).approvable.some((text) =>
    needsExactRule ? text === specifier : matchesWords(specifier, text),
  )
}

/** Whether a deny or ask rule certainly covers the step. */
export function catches({ specifier = '' }: ToolPattern, step: Step): boolean {
  const { catchable, forms } = spellingsOf(step)
  const matches = (text: string | undefined): boolean => text !== undefined && matchesWords(specifier, text)
  return (
    catchable.some(matches) ||
    (specifier.includes(' -') && forms.some((args) => matches(withFlagsAsIn(specifier, args))))
  )
}

/**
 * `Bash(python *)` is there to make the model write `uv run python`, so it must not cover that. Nothing is lost, as
 * `uv run app.py` does the same.
 */
export function steersToRunner({ specifier = '' }: ToolPattern, { runner = '' }: Step): boolean {
  return /^(uv|poetry|pipenv|pdm)$/.test(runner) && /^(python[\d.]*|pip3?|pytest) ?\*$/.test(wordPattern(specifier))
}

/** A pattern with an operator in it, such as `curl * | sh`, is about the command line as a whole. */
export function catchesWhole({ specifier = '' }: ToolPattern, command: string): boolean {
  return /[|&;<>(`\n]/.test(specifier) && matchesWords(specifier, command.trim())
}

/** Whether the words that are unknown could turn the step into one that the pattern catches. */
export function mightCatch({ specifier = '' }: ToolPattern, step: Step): boolean {
  if (step.undetermined) return true
  const [fixedStart = ''] = wordPattern(specifier).split('*')
  return spellingsOf(step).forms.some((args) => {
    const index = args.findIndex((arg) => !isFixed(arg))
    const open = args[index]
    if (!open || open.search || fixedStart === '') return false
    const before = `${joinArgs(args.slice(0, index))} `
    const certain = before + (open.source === 'input' ? '' : open.text.replace(/[$`*?[{~(@+!].*/s, ''))
    if (!fixedStart.startsWith(certain)) return !open.known && certain.startsWith(fixedStart)
    const [wanted = ''] = fixedStart.slice(before.length).split(' ')
    // In `rm *.log` and `rm "$file"` the word is a name, and no reason to fear `rm -rf`.
    if (wanted.startsWith('-') && certain === before && (open.glob || open.source || isOneWord(open))) return false
    const endsOpen = specifier.startsWith(`${before}${wanted}*`)
    return !open.known || endsOpen || matchesWildcard(open.glob?.replaceAll('?', '*') ?? '', wanted)
  })
}

/** Whether a rule on the program's name alone would approve anything at all, or too much. */
export function isOpenEnded({ args }: Step): boolean {
  return OPEN_ENDED.test(programOf(args))
}

/** The rule to offer for "always allow": the program and its subcommand, or else this very command. */
export function suggestRule(tool: string, step: Step, needsExactRule = false): ToolPattern[] {
  const program = programOf(step.args)
  const words = step.args.map(({ raw }) => raw)
  const wanted = HAS_SUBCOMMANDS.has(program) ? (/^(run|exec|compose|pr|issue)$/.test(words[1] ?? '') ? 3 : 2) : 1
  const isModule = program.startsWith('python') && words[1] === '-m'
  const prefix = step.args.slice(0, isModule ? 3 : wanted)
  const isSpecific = isModule || (!isOpenEnded(step) && words.slice(1, wanted).every((word) => PLAIN_WORD.test(word)))
  const isPrefix = isSpecific && !needsExactRule && prefix.length >= wanted && prefix.every(isFixed)
  const specifier = spell(step, isPrefix ? prefix : step.args, asWritten)
  // A star in an exact rule would be read as a wildcard.
  if (/^$|[*\n]/.test(specifier) || (!isPrefix && !step.args.every(isFixed))) return []
  return [toolPattern(tool, isPrefix ? `${specifier} *` : specifier)]
}

/** Worked out once, however many rules there are. */
function spellingsOf(step: Step): Spellings {
  const known = spellings.get(step)
  if (known) return known
  const approvable = [step.args, ...step.wrapped].flatMap((args) => [
    spell(step, args, asWritten),
    spell(step, args, asMeant),
  ])
  const forms = formsOf(step)
  const catchable = [step.text, ...forms.flatMap((args) => [joinArgs(args), asWritten(args)])]
  const found = { approvable: [...new Set(approvable)], catchable: [...new Set(catchable)], forms }
  spellings.set(step, found)
  return found
}

function spell({ assignments }: Step, args: readonly Arg[], form: (args: readonly Arg[]) => string): string {
  const isHarmless = assignments.every(({ name }) => isHarmlessVariable(name))
  return [...(isHarmless ? [] : assignments.map(({ raw }) => raw)), form(args)].join(' ').trim()
}

function asWritten(args: readonly Arg[]): string {
  return args.map(({ raw }) => raw || '…').join(' ')
}

/** Without needless quotes, but with each word still one word. */
function asMeant(args: readonly Arg[]): string {
  return args.map((arg) => (arg.known && /^\S+$/.test(arg.text) ? arg.text : arg.raw || '…')).join(' ')
}

/** The step with and without its wrappers, the program's folder, and git's own options. */
function formsOf({ args, wrapped }: Step): Arg[][] {
  if (args.length === 0) return []
  const forms = [...wrapped, args].flatMap((layer) => [layer, [literal(programOf(layer)), ...layer.slice(1)]])
  return programOf(args) === 'git' ? [...forms, [literal('git'), ...parseGit(args.slice(1)).globals.operands]] : forms
}
