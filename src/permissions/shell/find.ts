import type { Effects } from './effects.ts'
import type { Launch } from './launchers.ts'
import { type Arg, list, literal, unknown } from './step.ts'

const RUNS = /^-(exec|ok)(dir)?$/
const WRITES = /^-(fprint0?|fprintf|fls)$/
const NARROWS = /^-(i?(name|path|wholename|regex|lname)|[acm](time|min)|newer\w*|empty|size|perm|user|inum)$/
const FOLLOWS_LINKS = new Set(list('-L -follow'))

/** The commands after `-exec` and its kin. */
export function findActions(args: readonly Arg[]): Launch[] {
  return args.flatMap((arg, index) => {
    if (!RUNS.test(arg.text)) return []
    const rest = args.slice(index + 1)
    const end = rest.findIndex(({ text }, at) => text === ';' || (text === '+' && rest[at - 1]?.text === '{}'))
    const command = end < 0 ? rest : rest.slice(0, end)
    const found = command.map((word) => (word.text.includes('{}') ? unknown(word.text, 'input') : word))
    return [{ args: found, elsewhere: arg.text.endsWith('dir') }]
  })
}

export function findEffects(args: readonly Arg[]): Effects {
  const starts = startingPoints(args)
  const has = (test: (text: string) => boolean): boolean => args.some(({ text }) => test(text))
  const after = (flag: RegExp): Arg[] => args.filter((_, index) => flag.test(args[index - 1]?.text ?? ''))
  const [writes, reads] = [after(WRITES), after(/^-files0-from$/)]
  const deletes = has((text) => text === '-delete')
  const removesAll = (deletes || after(RUNS).some(({ text }) => text === 'rm')) && !has((text) => NARROWS.test(text))
  const acts = deletes || has((text) => RUNS.test(text))
  const isPlain = !acts && writes.length + reads.length === 0 && !has((text) => FOLLOWS_LINKS.has(text))
  return {
    kind: isPlain && args.every(({ known, glob }) => known && !/^[*?-]/.test(glob ?? '')) ? 'reads' : 'runs',
    needsExactRule: acts,
    touches: [
      ...starts.map((arg) => ({ arg, use: deletes ? ('edit' as const) : ('list' as const), deep: removesAll })),
      ...writes.map((arg) => ({ arg, use: 'edit' as const })),
      ...reads.map((arg) => ({ arg, use: 'read' as const })),
    ],
    removes: removesAll ? starts : [],
  }
}

function startingPoints(args: readonly Arg[]): Arg[] {
  const rest = args.filter(({ text }) => !/^-([HLPEXdsxf-]|O\d)$/.test(text))
  const end = rest.findIndex(({ text }) => /^-.|^[(!]$/.test(text))
  const starts = end < 0 ? rest : rest.slice(0, end)
  return starts.length > 0 ? starts : [literal('.')]
}
