// find has a language of its own: starting points, then tests and actions.
import { matchesWildcard } from '../../patterns.ts'
import { type Arg, isFixed, isOneWord, literal, mayExpandToFlag, type Search, searched, unknown } from '../step.ts'
import type { Effects } from './effects.ts'
import type { Launch } from './launchers.ts'

const MAX_ACTIONS = 50
const RUNS = /^-(exec|ok)(dir)?$/
const WRITES = /^-(fprint0?|fprintf|fls)$/
const NARROWS = /^-(i?(name|path|wholename|regex|lname)|[acm](time|min)|newer\w*|empty|size|perm|user|inum)$/
const REACHES_FURTHER = /^-(L|H|follow|files0-from)$/

/** The commands after `-exec` and its kin. */
export function findActions(args: readonly Arg[]): Launch[] {
  const ends = args.filter(({ text }) => text === ';' || text === '+')
  const starts = args.flatMap(({ text }, index) => (RUNS.test(text) ? [index] : []))
  if (starts.length > MAX_ACTIONS) return [{ script: unknown('') }]
  const mayHideAction = args.some((arg) => !arg.known && (!isOneWord(arg) || ends.length > starts.length))
  const actions = starts.map((index): Launch => {
    const rest = args.slice(index + 1)
    const end = rest.findIndex(({ text }, at) => text === ';' || (text === '+' && rest[at - 1]?.text === '{}'))
    const fill = (word: Arg): Arg => (word.text === '{}' ? foundBy(args.slice(0, index)) : unknown(word.text, 'input'))
    const command = (end < 0 ? rest : rest.slice(0, end)).map((word) => (word.text.includes('{}') ? fill(word) : word))
    return { args: command, elsewhere: args[index]?.text.endsWith('dir') }
  })
  return mayHideAction ? [...actions, { script: unknown('') }] : actions
}

/** One word that stands for whatever these arguments find. */
export function foundBy(args: readonly Arg[], use?: 'printed'): Arg {
  const printsOther = use && args.some(({ text }) => /^-(printf|ls|fprint\w*|fls)$/.test(text) || RUNS.test(text))
  const isClear = !printsOther && args.every((arg) => isFixed(arg) && !REACHES_FURTHER.test(arg.text))
  return isClear ? searched(searchOf(args)) : unknown('', 'input')
}

export function findEffects(args: readonly Arg[]): Effects {
  const starts = startingPoints(args)
  const has = (flag: RegExp): boolean => args.some(({ text }) => flag.test(text))
  const after = (flag: RegExp): Arg[] => args.filter((_, index) => flag.test(args[index - 1]?.text ?? ''))
  const deletes = has(/^-delete$/)
  const acts = deletes || has(RUNS)
  const isSpeltOut = args.every((arg) => arg.known && !mayExpandToFlag(arg))
  const found = foundBy(args)
  return {
    kind: isSpeltOut && !acts && !has(WRITES) && !has(REACHES_FURTHER) ? 'reads' : 'runs',
    needsExactRule: acts,
    touches: [
      ...starts.map((arg) => ({ arg, use: 'list' as const })),
      ...[...after(WRITES), ...(deletes ? [found] : [])].map((arg) => ({ arg, use: 'edit' as const })),
      ...after(/^-files0-from$/).map((arg) => ({ arg, use: 'read' as const })),
    ],
    removes: (deletes || after(RUNS).some(({ text }) => text === 'rm')) && !has(NARROWS) ? starts : [],
  }
}

function startingPoints(args: readonly Arg[]): Arg[] {
  const rest = args.filter(({ text }) => !/^-([HLPEXdsxf-]|O\d)$/.test(text))
  const end = rest.findIndex(({ text }) => /^-.|^[(!]$/.test(text))
  const starts = end < 0 ? rest : rest.slice(0, end)
  return starts.length > 0 ? starts : [literal('.')]
}

/** Only tests that every result must pass are applied, so the search finds all that find would, and perhaps more. */
function searchOf(args: readonly Arg[]): Search {
  const words = args.map(({ text }) => text)
  const action = words.findIndex((word) => /^-(print0?|delete|exec(dir)?|ok(dir)?)$/.test(word))
  const before = words.slice(0, action < 0 ? undefined : action)
  const branches = words.some(isBranch)
  const tests = branches ? [] : before
  const choices = branches && !words.slice(before.length).some(isBranch) ? nameChoices(before) : undefined
  const valuesOf = (test: string, negated: boolean): string[] =>
    tests.filter(
      (value, index) =>
        tests[index - 1] === test && /^(!|-not)$/.test(tests[index - 2] ?? '') === negated && !/[?[\\]/.test(value),
    )
  const [names, barred] = [valuesOf('-name', false), valuesOf('-path', true)]
  const filesOnly = valuesOf('-type', false).includes('f')
  return {
    starts: startingPoints(args).map(({ text }) => text),
    enters: (folder) => !barred.some((pattern) => pattern.endsWith('*') && matchesWildcard(pattern, `${folder}/`)),
    keeps: (name, isFile) =>
      (isFile || !filesOnly) &&
      names.every((pattern) => matchesWildcard(pattern, name)) &&
      (choices?.some((pattern) => matchesWildcard(pattern, name)) ?? true),
  }
}

function isBranch(word: string): boolean {
  return /^(-o|-or|,|\()$/.test(word)
}

/** The patterns of `-name a -o -name b`, in parentheses or not, if that is the only branching. */
function nameChoices(tests: readonly string[]): string[] | undefined {
  const start = tests.indexOf('-name')
  let end = start + 2
  while (tests[end] === '-o' && tests[end + 1] === '-name') end += 3
  const choices = tests.slice(start, end).filter((_, index) => index % 3 === 1)
  const lead = tests.slice(0, tests[start - 1] === '(' ? start - 1 : start)
  const isOnly = start >= 0 && ![...lead, ...tests.slice(end)].some(isBranch) && !/^(!|-not)$/.test(lead.at(-1) ?? '')
  return isOnly && !choices.some((pattern) => /[?[\\]/.test(pattern)) ? choices : undefined
}
