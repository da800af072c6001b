// Programs that run other programs, and where in their arguments the other one stands.
import { posix } from 'node:path'
import { type Arg, isFixed, isOneWord, joinArgs, list, literal, programOf, unknown } from '../step.ts'
import { scriptsOf } from './effects.ts'
import { findActions } from './find.ts'
import { gitScripts } from './git.ts'
import { hasAbbreviation, hasFlag, type Options, parseOptions, valuesOf } from './options.ts'
import { commandsIn } from './scripts.ts'

/** A command or a piece of shell text that a program runs, perhaps in another folder. */
export type Launch = ({ args: Arg[] } | { script: Arg }) & { elsewhere?: boolean }

interface Wrapper {
  /** Flags that take a value. */
  valued?: string
  /** How many operands come before the command. */
  skip?: number
  /** Flags whose value is shell text. */
  scripts?: string
  /** Flags that change the folder. */
  moving?: string
  /** It joins its operands and hands them to a shell. */
  joins?: boolean
  /** The flags with which it adds nothing to the command, so that rules for the command cover it too. */
  neutral?: RegExp
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    timeout: {
      valued: '-s --signal -k --kill-after',
      skip: 1,
      neutral: /^-([skv]|-(signal|kill-after|foreground|preserve-status|verbose))$/,
    },
    time: { valued: '-f --format -o --output', neutral: /^-[pv]$/ },
    nice: { valued: '-n --adjustment', neutral: /^-([n\d]|-adjustment)$/ },
    stdbuf: { valued: '-i -o -e --input --output --error', neutral: /^-[ioe]$/ },
    nohup: { neutral: /^$/ },
    command: { neutral: /^-p$/ },
    builtin: { neutral: /^$/ },
    noglob: { neutral: /^$/ },
    xargs: {
      valued:
        '-i? -e? -l? -a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var',
      neutral: /^-([0r]|-null|-no-run-if-empty)$/,
    },
    env: { valued: '-u --unset -a --argv0 -P', scripts: '-S --split-string', moving: '-C --chdir' },
    exec: { valued: '-a' },
    npx: { valued: '-p --package', scripts: '-c --call' },
    sudo: { valued: '-u -g -h -p -C -r -t -T -U --user --group --host --prompt', moving: '-D --chdir -R --chroot' },
    doas: { valued: '-u -C' },
    su: { scripts: '-c --command', skip: Number.POSITIVE_INFINITY },
    runuser: { valued: '-u -g', scripts: '-c --command' },
    script: { scripts: '-c --command', skip: 1 },
    flock: { valued: '-w -E --timeout --wait --conflict-exit-code', scripts: '-c --command', skip: 1 },
    ionice: { valued: '-c -n --class --classdata' },
    chrt: { skip: 1 },
    taskset: { skip: 1 },
    chroot: { skip: 1 },
    strace: { valued: '-e -o -p -s -u -E -P' },
    ltrace: { valued: '-e -o -p -s -u' },
    watch: { valued: '-n --interval', joins: true },
    parallel: { valued: '-j --jobs -n -N -I', joins: true },
    eval: { joins: true },
    mapfile: { scripts: '-C', skip: Number.POSITIVE_INFINITY },
    readarray: { scripts: '-C', skip: Number.POSITIVE_INFINITY },
    compgen: { scripts: '-C', skip: Number.POSITIVE_INFINITY },
    gtimeout: { valued: '-s --signal -k --kill-after', skip: 1 },
    repeat: { skip: 1 },
    ...Object.fromEntries(
      list('setsid busybox toybox unbuffer caffeinate unshare fakeroot nocorrect xcrun bunx uvx').map((name) => [
        name,
        {},
      ]),
    ),
  }),
)

/** Subcommands that run a program in a project's environment. */
const RUNNERS = /^((npm|pnpm|yarn|bundle|mise) exec|(pnpm|yarn) dlx|(uv|poetry|pipenv|pdm|pipx|devbox) run)$/
const RUNNER: Wrapper = { valued: '--package --python --with --project --extra --group --env-file', scripts: '--call' }

const SHELLS = new Set(list('sh bash rbash zsh dash ash ksh mksh fish csh tcsh'))
const STREAM = /^\/(dev|proc)\/|^-$/
const ANYTHING = unknown('')

/** The command inside a wrapper that changes nothing about it. */
export function unwrap(args: readonly Arg[], input: Arg | undefined): Arg[] | undefined {
  const wrapper = WRAPPERS.get(args[0]?.text ?? '')
  if (!wrapper?.neutral) return undefined
  const { options, command, isClear } = split(args, wrapper)
  if (!isClear || command.length === 0 || !options.flags.every(({ name }) => wrapper.neutral?.test(name))) return
  return args[0]?.text === 'xargs' ? fedArgs(command, options, input) : command
}

/** `input` is the command's standard input, where the command line spells it out. */
export function launchesOf(args: readonly Arg[], input: Arg | undefined): Launch[] {
  const program = programOf(args)
  const rest = args.slice(1)
  if (SHELLS.has(program)) return shellLaunches(rest, input)
  const wrapper = WRAPPERS.get(program)
  if (wrapper) return wrapperLaunches(args, wrapper, input)
  if (RUNNERS.test(`${program} ${rest[0]?.text}`))
    return wrapperLaunches([literal(program), ...rest.slice(1)], RUNNER, input)
  switch (program) {
    case 'source':
    case '.':
      return scriptFile(rest[0], input)
    case 'trap':
      return parseOptions(rest, [], true).operands.slice(0, -1).slice(0, 1).map(asScript)
    case 'alias':
      return rest.map((arg) => asScript({ ...arg, text: `${arg.text.replace(/^[^=]*=?/, '')} "$@"` }))
    case 'hash':
    case 'enable':
      return hasFlag(parseOptions(rest, []), ['-p', '-f']) ? [asScript(ANYTHING)] : []
    case 'sed':
    case 'awk':
    case 'gawk':
    case 'mawk':
      return scriptsOf(program, rest)
        .flatMap(({ text }) => commandsIn(program, text))
        .map((text) => asScript(text === undefined ? ANYTHING : literal(text)))
    case 'find':
      return findActions(rest)
    case 'git':
      return gitScripts(rest).map(asScript)
    default:
      return []
  }
}

function asScript(script: Arg): Launch {
  return { script }
}

function split(args: readonly Arg[], wrapper: Wrapper): { options: Options; command: Arg[]; isClear: boolean } {
  const valued = [wrapper.valued, wrapper.scripts, wrapper.moving].flatMap((flags) => list(flags))
  const options = parseOptions(args.slice(1), valued, true)
  const command = options.operands.slice(wrapper.skip ?? 0)
  const isClear = args.slice(0, args.length - command.length).every(isFixed) && !hasAbbreviation(options, valued)
  return { options, command, isClear }
}

function wrapperLaunches(args: readonly Arg[], wrapper: Wrapper, input: Arg | undefined): Launch[] {
  const program = programOf(args)
  const { options, command, isClear } = split(args, wrapper)
  if (program === 'command' && hasFlag(options, ['-v', '-V'])) return []
  if (!isClear) return [asScript(ANYTHING), { args: command }]
  const elsewhere = hasFlag(options, list(wrapper.moving))
  if (wrapper.joins) return [{ script: { ...literal(joinArgs(command)), known: command.every(isFixed) } }]
  // `flock file -c text` and `su user -c text` take their flag after an operand.
  const scriptFlags = list(wrapper.scripts)
  const flagged = wrapper.skip ? parseOptions(args.slice(1), scriptFlags) : options
  const tail = program === 'env' ? command.map(({ raw }) => ` ${raw}`).join('') : ''
  const scripts = valuesOf(flagged, scriptFlags).map((script) => asScript({ ...script, text: script.text + tail }))
  if (program === 'xargs') return [{ args: fedArgs(command, options, input) }]
  const opensShell = program === 'su' || (/^(sudo|doas)$/.test(program) && hasFlag(options, ['-s', '-i']))
  if (opensShell && scripts.length + command.length === 0) return [asScript(input ?? ANYTHING)]
  const start = command.findIndex((arg) => !/^[^=$`]+=|^-$/.test(arg.text) || !(arg.known || isOneWord(arg)))
  return start < 0 ? scripts : [...scripts, { args: command.slice(start), elsewhere }]
}

/** The command that xargs would run, with its input in place. */
function fedArgs(command: readonly Arg[], options: Options, input: Arg | undefined): Arg[] {
  if (command.length === 0) return []
  const [placeholder] = valuesOf(options, ['-I', '-J', '-i', '--replace'])
  const mark = placeholder?.text ?? (hasFlag(options, ['-i', '--replace']) ? '{}' : undefined)
  const isFromInput = input !== undefined && !hasFlag(options, list('-a -d --arg-file --delimiter'))
  const found = isFromInput && input.search ? input : undefined
  const fill = (arg: Arg): Arg => (arg.text === mark && found) || unknown(arg.text, 'input')
  if (mark) return command.map((arg) => (arg.text.includes(mark) ? fill(arg) : arg))
  const isSpelt = isFromInput && isFixed(input) && options.flags.length === 0 && !/['"\\]/.test(input.text)
  return [...command, ...(isSpelt ? list(input.text).map(literal) : [found ?? unknown('', 'input')])]
}

function shellLaunches(rest: readonly Arg[], input: Arg | undefined): Launch[] {
  const dashed = rest.map((arg) => (/^\+\w+$/.test(arg.text) ? literal(`-${arg.text.slice(1)}`) : arg))
  // A shell takes the value of `-o` from the next word, even in the middle of `-oc`.
  const spread = dashed.map((arg) =>
    /^-\w*[oO]\w+$/.test(arg.text) ? literal(`${arg.text.replace(/[oO]/, '')}o`) : arg,
  )
  const options = parseOptions(spread, list('-o -O --rcfile --init-file'), true)
  if (!rest.slice(0, rest.length - options.operands.length).every(isFixed)) return [asScript(ANYTHING)]
  if (rest.length === 1 && hasFlag(options, ['--version', '--help'])) return []
  const [first] = options.operands
  if (hasFlag(options, ['-c'])) return [asScript(first ?? ANYTHING)]
  return first && !hasFlag(options, ['-s']) ? scriptFile(first, input) : [asScript(input ?? ANYTHING)]
}

/** A script in a file is a program like any other, which only the sandbox can hold. One in a stream is shell text. */
function scriptFile(file: Arg | undefined, input: Arg | undefined): Launch[] {
  if (!file || (file.known ? !STREAM.test(posix.normalize(file.text)) : /\/[\w.-]+\.\w+$|\/activate$/.test(file.text)))
    return []
  return [asScript(file.text === '/dev/stdin' || file.text === '-' ? (input ?? ANYTHING) : ANYTHING)]
}
