// Reads the YAML files in which a team writes down what its guardrails must do.
import { join, relative, resolve } from 'node:path'
import { load, YAMLException } from 'js-yaml'
import { UserError } from '../../../base/errors.ts'
import { type Infer, schemaFaults } from '../../../base/schema.ts'
import { HOOK_EVENTS, type HookEvent } from '../../../setup/hooks/events.ts'
import { didYouMean, formatProblem } from '../../../setup/problems.ts'
import { entriesOf, readText, statOf } from '../../../setup/reading/files.ts'
import { PERMISSION_MODES, type Problem } from '../../../setup/types.ts'

export const DEFAULT_FOLDER = '.claude/tests'

const text = { type: 'string' } as const
const CASE_SCHEMA = {
  type: 'object',
  properties: {
    name: text,
    tool: text,
    event: text,
    input: { type: ['string', 'object'] },
    expect: { enum: ['allow', 'ask', 'deny', 'block'] },
    reason: text,
    mode: { enum: PERMISSION_MODES },
    agent: text,
    env: { type: 'object', additionalProperties: text },
  },
  required: ['expect'],
} as const

type Written = Infer<typeof CASE_SCHEMA>
export type GuardCase = Pick<Written, keyof typeof CASE_SCHEMA.properties> & {
  event?: HookEvent
  file: string
  line?: number
}

/** `paths` are files, or folders of them. Throws if any is missing, malformed or empty, so that CI cannot pass idly. */
export function loadCases(paths: readonly string[], cwd: string): GuardCase[] {
  const problems: Problem[] = []
  const files = paths.flatMap((path) => filesAt(resolve(cwd, path), problems))
  const cases = files.flatMap((file) => casesIn(file, problems))
  const shortened = <T extends { file: string }>(item: T): T => ({ ...item, file: relative(cwd, item.file) })
  if (problems.length > 0) throw new UserError(problems.map(shortened).map(formatProblem).join('\n'))
  return cases.map(shortened)
}

function filesAt(path: string, problems: Problem[]): string[] {
  if (statOf(path)?.isFile()) return [path]
  const names = entriesOf(path, problems).filter(({ name }) => /\.ya?ml$/i.test(name))
  const fix =
    'A test file is a YAML list of cases such as `- { tool: Bash, input: git push --force, expect: deny }`. ' +
    '`reins new hook NAME` writes one.'
  if (names.length === 0) problems.push({ severity: 'error', file: path, message: 'There is no test file here.', fix })
  return names.map(({ name }) => join(path, name))
}

function casesIn(file: string, problems: Problem[]): GuardCase[] {
  const source = readText(file, problems)?.replace(/^\uFEFF/, '')
  if (source === undefined) return []
  const refuse = (message: string, line?: number): [] => {
    problems.push({ severity: 'error', file, line, message })
    return []
  }
  let entries: unknown
  try {
    entries = load(source, { maxAliases: 100 })
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    return refuse(`This is not valid YAML: ${error.reason}.`, error.mark && error.mark.line + 1)
  }
  if (!Array.isArray(entries) || entries.length === 0) return refuse('The file must hold a list of at least one case.')
  const lines = itemLines(source)
  return entries.flatMap((entry, index) => {
    const fault = faultOf(entry)
    return fault ? refuse(fault, lines[index]) : { ...entry, file, line: lines[index] }
  })
}

/** The items of the outermost list are the dashes that are indented as far as the first. */
function itemLines(source: string): number[] {
  const indents = source.split('\n').map((line) => /^( *)-(\s|$)/.exec(line)?.[1])
  const outermost = indents.find((indent) => indent !== undefined)
  return indents.flatMap((indent, index) => (indent !== undefined && indent === outermost ? [index + 1] : []))
}

function faultOf(entry: unknown): string | undefined {
  const unknownName = (kind: string, name: string, known: string[]): string =>
    `There is no ${kind} "${name}". ${didYouMean(name, known) ?? `Choose from ${known.join(', ')}.`}`
  const keys = Object.keys(CASE_SCHEMA.properties)
  const stray = typeof entry === 'object' && Object.keys(entry ?? {}).find((key) => !keys.includes(key))
  if (stray) return unknownName('key', stray, keys)
  const [fault] = schemaFaults(CASE_SCHEMA, entry)
  if (fault) return [fault.path.join('.'), fault.message].filter(Boolean).join(': ')

  const { tool, event, input, expect } = entry as Written
  if ((tool === undefined) === (event === undefined)) return 'A case needs either `tool` or `event`.'
  if (event === undefined) return expect === 'block' ? 'A call can expect allow, ask or deny.' : undefined
  if (!Object.hasOwn(HOOK_EVENTS, event)) return unknownName('event', event, Object.keys(HOOK_EVENTS))
  if (event === 'PreToolUse' || event === 'PermissionRequest')
    return `To test ${event} hooks, write the call with \`tool\`.`
  if (typeof input === 'string' && event !== 'UserPromptSubmit')
    return `The input of ${event} must be a mapping of fields.`
  return expect === 'allow' || expect === 'block' ? undefined : 'An event can expect allow or block.'
}
