// Which uses of git only look at the repository.

import { type Arg, isFixed, list, literal, mayExpandToFlag } from '../step.ts'
import type { Effects, Touch } from './effects.ts'
import { hasFlag, type Options, parseOptions, valuesOf } from './options.ts'

export interface GitCommand {
  globals: Options
  subcommand: string
  args: Arg[]
}

const VALUED_GLOBALS = list('-C -c --git-dir --work-tree --namespace --config-env')
const SAFE_GLOBALS = new Set(list('-C -P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects'))
const HISTORY_VALUED = '-n -S -G -L --max-count --grep --author --committer --since --until --after --before --skip'
const VALUED = new Map(
  Object.entries({
    log: HISTORY_VALUED,
    show: HISTORY_VALUED,
    reflog: '-n',
    config: '-f --file',
    grep: '-e -f -A -B -C -m',
    branch: '--sort --format --points-at',
    tag: '--sort --format --points-at',
  }),
)

/** They write a file, run a program, or read a file that need not be in the repository. */
const UNSAFE = list(`--output --ext-diff --textconv --filters --open-files-in-pager -O --no-index --contents --orderfile
  --show-signature --exclude-from -X --ignore-revs-file --pathspec-from-file --help --stdin --batch --batch-command`)

const LOOKING = new Set(
  list(`status diff log show blame annotate grep shortlog whatchanged rev-parse rev-list ls-files ls-tree cat-file
    merge-base name-rev for-each-ref show-ref show-branch count-objects check-ignore check-attr diff-tree diff-files
    diff-index cherry range-diff describe version`),
)

const LISTING_FLAGS = list(`-l --list -a --all -r --remotes -v --verbose -n -i --ignore-case --show-current --contains
  --no-contains --merged --no-merged --points-at --sort --format --color --no-color --column --no-column`)
const LISTS_MATCHES = list('-l --list --contains --no-contains --merged --no-merged --points-at')

/** Subcommands that only look when their first word is one of these. */
const LOOKING_ACTIONS = new Map(
  Object.entries({
    stash: ['list', 'show'],
    worktree: ['list'],
    reflog: ['', 'show'],
    remote: ['', 'get-url'],
    submodule: ['status'],
    notes: ['list', 'show'],
  }),
)

/** Settings and flags whose value git hands to a shell. */
const SCRIPT_SETTING = /^(?:alias\.[^=]+=!|(?:core\.(?:pager|editor|sshcommand|fsmonitor)|diff\.external)=)(.*)$/is

export function parseGit(args: readonly Arg[]): GitCommand {
  const globals = parseOptions(args, VALUED_GLOBALS, true)
  const [subcommand, ...rest] = globals.operands
  return { globals, subcommand: subcommand?.text ?? '', args: rest }
}

export function gitOptions({ subcommand, args }: GitCommand): Options {
  return parseOptions(args, list(VALUED.get(subcommand)))
}

export function gitEffects(args: readonly Arg[]): Effects {
  const command = parseGit(args)
  const options = gitOptions(command)
  const folders = valuesOf(command.globals, ['-C'])
  const isPlain =
    args.every((arg) => arg.known && !mayExpandToFlag(arg)) &&
    folders.length <= 1 &&
    command.globals.flags.every(({ name }) => SAFE_GLOBALS.has(name))
  const touches: Touch[] = [
    { arg: folders[0] ?? literal('.'), use: 'list' },
    ...valuesOf(options, ['--output']).map((arg): Touch => ({ arg, use: 'edit' })),
    ...valuesOf(options, ['--contents', '-f', '--file']).map((arg): Touch => ({ arg, use: 'read' })),
  ]
  // Given a path outside the repository, `git diff` compares plain files.
  if (command.subcommand === 'diff') {
    const deep =
      hasFlag(options, ['--no-index']) || options.operands.some(({ text }) => /^\/|(^|\/)\.\.(\/|$)/.test(text))
    touches.push(...options.operands.map((arg): Touch => ({ arg, use: deep ? 'read' : 'list', deep })))
  }
  return { kind: isPlain && onlyLooks(command, options) ? 'reads' : 'runs', touches }
}

/** Shell text that this use of git would run. */
export function gitScripts(args: readonly Arg[]): Arg[] {
  const { globals, subcommand, args: rest } = parseGit(args)
  const settings = valuesOf(globals, ['-c']).flatMap((setting) => {
    const script = SCRIPT_SETTING.exec(setting.text)?.[1]
    const alias = /^alias\.[^=]+=(.*)$/is.exec(setting.text)?.[1]
    return (script ?? alias) ? [{ ...setting, text: `${script ?? `git ${alias}`} "$@"` }] : []
  })
  if (subcommand === 'rebase') return [...settings, ...valuesOf(parseOptions(rest, ['-x', '--exec']), ['-x', '--exec'])]
  const runsRest = /^(bisect run|submodule foreach)$/.test(`${subcommand} ${rest[0]?.text}`)
  if (!runsRest) return settings
  const words = parseOptions(rest.slice(1), [], true).operands
  return [...settings, { ...literal(words.map(({ text }) => text).join(' ')), known: words.every(isFixed) }]
}

function onlyLooks({ subcommand, args }: GitCommand, options: Options): boolean {
  const { flags, operands } = options
  if (hasFlag({ operands, flags: flags.filter(({ name }) => !/^--(text|filter|exclude)$/.test(name)) }, UNSAFE)) {
    return false
  }
  if (/^(blame|annotate)$/.test(subcommand) && hasFlag(options, ['-S'])) return false
  if (subcommand === 'grep' && hasFlag(options, ['--untracked'])) return false
  if (LOOKING.has(subcommand)) return true
  if (subcommand === 'branch' || subcommand === 'tag') {
    const lists = operands.length === 0 || flags.some(({ name }) => LISTS_MATCHES.includes(name))
    return lists && flags.every(({ name }) => LISTING_FLAGS.includes(name) || /^-\d$/.test(name))
  }
  // The whole configuration may hold tokens, so only single keys that name none are read unasked.
  if (subcommand === 'config') {
    const isGet = flags.every(({ name }) => /^--(get|local|global)$/.test(name)) && operands.length === 1
    return (
      isGet && /^(?!.*(token|pass|secret|key|header|credential|proxy))\w+\.[\w./-]+$/i.test(operands[0]?.text ?? '')
    )
  }
  // `git stash -m list` is a push, so the action must come first.
  const action = operands.length > 0 ? (args[0]?.text ?? '') : ''
  return LOOKING_ACTIONS.get(subcommand)?.includes(action) ?? false
}
