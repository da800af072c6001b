// Turns a command line into the steps that it may take, following `cd` and simple assignments through it.
import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash'
import { isFolder } from '../../../setup/reading/files.ts'
import { type Launch, launchesOf, unwrap } from '../programs/launchers.ts'
import { type Arg, isFixed, isOneWord, joinArgs, programOf, type Step, unknown } from '../step.ts'
import {
  evaluatesArguments,
  hidesCommand,
  holdsCommand,
  isIntricate,
  misleadsOldBash,
  runsUnseenCode,
} from './evaluation.ts'
import {
  afterMove,
  afterwards,
  either,
  inChildShell,
  type Outcome,
  type Scope,
  type Start,
  settled,
  startingScope,
  withLinesRead,
  withValue,
} from './scope.ts'
import { filesOpenedBy, inputAfter, printedBy, UNKNOWN_INPUT } from './streams.ts'
import { assignedValue, expandArguments } from './words.ts'

/** `tooMuch` names the limit that the command line is past. */
export type Analysis = { steps: Step[] } | { tooMuch: string }

/** Where a node stands in the command line. */
interface Place {
  /** The text that the nodes' positions refer to. */
  source: string
  depth: number
  launched: boolean
  /** How many times the loops around it have been unrolled. */
  copies: number
  /** Standard input, if there is any. */
  input?: Arg
}

type NodeOf<Type> = Extract<SyntaxNode, { type: Type }>
type Limit = keyof typeof LIMITS

const LIMITS = { characters: 1_000_000, words: 10_000, commands: 5000, 'levels of nesting': 200 }
const MAX_COPIES = 32
const MOVES = /^(cd|pushd|popd)$/
const RUNS_IN_THIS_SHELL = /^(eval|source|\.|trap|command|builtin)$/

class LimitReached extends Error {
  constructor(limit: Limit) {
    super(`${LIMITS[limit]} ${limit}`)
  }
}

export function analyse(command: string, start: Start): Analysis {
  const walk = new Walk()
  try {
    const place = { source: command, depth: 0, launched: false, copies: 1 }
    walk.visit(parseWithinLimits(command), startingScope(command, start), place)
    return { steps: walk.steps }
  } catch (error) {
    if (error instanceof LimitReached) return { tooMuch: error.message }
    throw error
  }
}

class Walk {
  readonly steps: Step[] = []
  private readonly left = { ...LIMITS }

  private spend(limit: Limit, amount: number): void {
    this.left[limit] -= amount
    if (this.left[limit] < 0) throw new LimitReached(limit)
  }

  visit(node: SyntaxNode, scope: Scope, outer: Place): Outcome {
    // Of several commands that share their input, any may have used up some of it.
    const isShared = outer.input && node.type !== 'Command'
    const place = deeper(isShared ? { ...outer, input: UNKNOWN_INPUT } : outer)
    switch (node.type) {
      case 'Script': {
        // The parser reads a nested script's text once more at each level.
        this.spend('characters', node.end - node.pos)
        const inner = { ...place, source: node.source ?? place.source }
        if (node.errors?.length) this.begin(textOf(node, inner), scope, inner).undetermined = true
        return this.sequence(node.commands, scope, inner)
      }
      case 'CompoundList':
        return this.sequence(node.commands, scope, place)
      case 'Statement': {
        const outcome = this.visit(node.command, scope, place)
        return node.background ? settled(scope) : outcome
      }
      case 'AndOr':
        return this.chain(node, scope, place)
      case 'Pipeline':
        return this.pipeline(node, scope, place)
      case 'BraceGroup':
        return this.visit(node.body, scope, place)
      case 'Subshell':
      case 'Coproc':
        this.visit(node.body, scope, place)
        return settled(scope)
      case 'Command':
        return this.command(node, scope, place)
      case 'Redirected': {
        const step = this.begin(node.redirects.map((each) => textOf(each, place)).join(' '), scope, place)
        const { ok, failed } = this.visit(node.command, scope, this.redirect(node.redirects, step, scope, place))
        return { ok, failed: either(scope, failed) }
      }
      case 'For':
        return this.forLoop(node, scope, place)
      default:
        return this.construct(node, scope, place)
    }
  }

  private sequence(nodes: readonly SyntaxNode[], scope: Scope, place: Place): Outcome {
    return nodes.reduce((before, node) => this.visit(node, afterwards(before), place), settled(scope))
  }

  private chain({ commands, operators }: NodeOf<'AndOr'>, scope: Scope, place: Place): Outcome {
    return commands.reduce((before: Outcome, command, index) => {
      const operator = operators[index - 1]
      const { ok, failed } = this.visit(command, operator === '||' ? before.failed : before.ok, place)
      if (!operator) return { ok, failed }
      return operator === '&&' ? { ok, failed: either(before.failed, failed) } : { ok: either(before.ok, ok), failed }
    }, settled(scope))
  }

  private pipeline({ commands }: NodeOf<'Pipeline'>, scope: Scope, place: Place): Outcome {
    let last = settled(scope)
    let { input } = place
    for (const command of commands) {
      last = this.visit(
        command,
        command.type === 'While' ? withLinesRead(scope, textOf(command, place), input) : scope,
        { ...place, input },
      )
      input = command.type === 'Command' ? printedBy(command, scope) : UNKNOWN_INPUT
    }
    // Some shells run the last part in the shell itself, and `!` swaps the outcomes.
    return settled(either(scope, afterwards(last)))
  }

  /** A loop over a short list is followed once for each word, so that its variable is known. */
  private forLoop({ pos, name, wordlist = [], body }: NodeOf<'For'>, scope: Scope, place: Place): Outcome {
    const step = this.begin(place.source.slice(pos, (wordlist.at(-1) ?? name).end), scope, place)
    step.assignments.push({ name: name.value, raw: step.text })
    for (const word of wordlist) this.scan(word, step, scope, place)
    const words = expandArguments(wordlist, scope)
    this.spend('words', words.length)
    step.undetermined ||= words.some(({ text, known }) => known && hidesCommand(text))
    const copies = place.copies * words.length
    const values = copies > 0 && copies <= MAX_COPIES ? words : [unknown(`$${name.value}`)]
    const inner = { ...place, copies: place.copies * values.length }
    const rounds = values.map((word) =>
      this.repeat([body], withValue(scope, name.value, word.glob ? { ...word, source: 'loop' } : word), inner),
    )
    return settled(rounds.reduce(either, scope))
  }

  /** Follows lists that may run any number of times. If they change folder, the next round could start anywhere. */
  private repeat(bodies: readonly SyntaxNode[], scope: Scope, place: Place): Scope {
    const after = this.maybe(bodies, scope, place)
    if (after.folders?.length === scope.folders?.length) return after
    return this.maybe(bodies, { ...after, folders: undefined }, place)
  }

  /** Follows lists of which any may run or not. */
  private maybe(bodies: readonly SyntaxNode[], scope: Scope, place: Place): Scope {
    return bodies.reduce((before, body) => either(before, afterwards(this.visit(body, before, place))), scope)
  }

  /** Conditions, loops, functions and tests: their words make one step, and any of their lists may run. */
  private construct(node: SyntaxNode, scope: Scope, place: Place): Outcome {
    const step = this.begin(textOf(node, place), scope, place)
    note(node, step, scope)
    const bodies: SyntaxNode[] = []
    const collect = (child: SyntaxNode): void => {
      if (child.type === 'Elif' || child.type === 'CaseItem') forEachChild(child, collect)
      else if (child.type === 'CompoundList' || (node.type === 'Function' && child === node.body)) bodies.push(child)
      else this.scan(child, step, scope, place)
    }
    forEachChild(node, collect)
    const runsOnce = node.type === 'If' || node.type === 'Case'
    return settled(runsOnce ? this.maybe(bodies, scope, place) : this.repeat(bodies, scope, place))
  }

  private command(node: Command, scope: Scope, place: Place): Outcome {
    const step = this.begin(textOf(node, place), scope, place)
    const inner = this.redirect(node.redirects, step, scope, place)
    const prefix = node.prefix.filter(isAssignment)
    const words = node.name ? [node.name, ...node.args] : []
    if (words.length > LIMITS.words) throw new LimitReached('words')
    for (const item of [...prefix, ...words]) this.scan(item, step, scope, place)
    step.assignments = prefix.map(({ name, text }) => ({ name, raw: text }))
    for (const each of [...prefix, ...node.args.filter(isAssignment)].filter(({ name }) => holdsCommand(name))) {
      this.launch({ script: assignedValue(each, scope) }, step, inChildShell(scope), place)
    }
    const outcome = this.run(expandArguments(words, scope), step, scope, inner)
    const lasting = node.name ? (node.name.text === 'export' ? node.args.filter(isAssignment) : []) : prefix
    if (lasting.length === 0) return outcome
    return settled(lasting.reduce((before, each) => withValue(before, each.name, assignedValue(each, before)), scope))
  }

  private run(args: Arg[], step: Step, scope: Scope, place: Place): Outcome {
    this.spend('words', args.length)
    step.args = args
    step.hasInput = place.input !== undefined
    const inside = unwrap(args, place.input)
    if (inside) {
      step.wrapped.push(args)
      const { ok, failed } = this.run(inside, step, scope, deeper(place))
      return { ok: either(scope, ok), failed }
    }
    const program = programOf(args)
    step.undetermined ||= args[0] !== undefined && !namesProgram(args[0])
    step.undetermined ||= evaluatesArguments(program) && args.some(({ text, known }) => known && hidesCommand(text))
    if (MOVES.test(program)) return this.move(step, scope)
    const isHere = RUNS_IN_THIS_SHELL.test(program)
    const ends = launchesOf(args, place.input).map((launch) =>
      this.launch(launch, step, isHere ? scope : inChildShell(scope), place),
    )
    return settled(isHere ? ends.reduce(either, scope) : scope)
  }

  /** A `cd` may fail, unless it is the very first command and its folder exists now. */
  private move({ text, args, redirects }: Step, scope: Scope): Outcome {
    const ok = afterMove(args, scope)
    const isPlain = this.steps.length === 1 && redirects.length === 0 && /^cd (?!.*\.\.)\S+$/.test(text)
    const isSure = isPlain && args.length === 2 && ok.folders?.every((folder) => isFolder(`${folder}/.`))
    return { ok, failed: isSure ? ok : scope }
  }

  private launch(launch: Launch, parent: Step, outer: Scope, outerPlace: Place): Scope {
    const scope = launch.elsewhere ? { ...outer, folders: undefined } : outer
    const place = deeper({ ...outerPlace, launched: true })
    if ('args' in launch) {
      const step = this.begin(joinArgs(launch.args), scope, place)
      step.runner = programOf(parent.args)
      return afterwards(this.run(launch.args, step, scope, place))
    }
    const { text } = launch.script
    const after = afterwards(this.visit(parseWithinLimits(text), scope, { ...place, source: text }))
    if (isFixed(launch.script)) return after
    parent.undetermined = true
    return { ...after, folders: undefined }
  }

  private redirect(redirects: readonly Redirection[], step: Step, scope: Scope, place: Place): Place {
    for (const redirect of redirects) this.scan(redirect, step, scope, place)
    step.redirects = redirects.flatMap((redirect) => filesOpenedBy(redirect, scope))
    return { ...place, input: inputAfter(redirects, place.input, scope) }
  }

  /** Follows the substitutions in a word, and notes on the step what else expanding it involves. */
  private scan(node: SyntaxNode, step: Step, scope: Scope, place: Place): void {
    if (node.type === 'Script') return void this.visit(node, scope, place)
    note(node, step, scope)
    step.undetermined ||= misleadsOldBash(node, place.launched)
    const inner = deeper(place)
    forEachChild(node, (child) => this.scan(child, step, scope, inner))
  }

  private begin(text: string, { folders }: Scope, { launched }: Place): Step {
    this.spend('commands', 1)
    const step = { text, args: [], wrapped: [], folders, assignments: [], variables: [], redirects: [], launched }
    this.steps.push(step)
    return step
  }
}

/** The parser is slow on substitutions nested very deeply, so those are counted first. */
function parseWithinLimits(text: string): SyntaxNode {
  if (text.length > LIMITS.characters) throw new LimitReached('characters')
  let open = 0
  for (const [mark] of text.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = Math.max(0, open + (mark.length > 1 ? 1 : -1))
    if (open > LIMITS['levels of nesting']) throw new LimitReached('levels of nesting')
  }
  return parse(text)
}

function deeper(place: Place): Place {
  if (place.depth >= LIMITS['levels of nesting']) throw new LimitReached('levels of nesting')
  return { ...place, depth: place.depth + 1 }
}

function note(node: SyntaxNode, step: Step, scope: Scope): void {
  const name =
    node.type === 'SimpleExpansion' ? node.text.slice(1) : node.type === 'ParameterExpansion' && node.parameter
  if (name && !scope.values.has(name)) step.variables.push(name)
  step.intricate ||= isIntricate(node, scope)
  step.undetermined ||= runsUnseenCode(node)
}

/** `"$VENV/bin/python"` is python, wherever it lives. */
function namesProgram(arg: Arg): boolean {
  return isFixed(arg) || (isOneWord(arg) && /\/[\w.+-]+"?$/.test(arg.raw))
}

function isAssignment(node: SyntaxNode): node is Assignment {
  return node.type === 'Assignment'
}

function textOf({ pos, end }: SyntaxNode, { source }: Place): string {
  return source.slice(pos, end)
}
