// Turns a command line into the steps that it may take, following `cd` and simple assignments through it.
import { isAbsolute, resolve } from 'node:path'
import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash'
import { type Launch, launchesOf, unwrap } from './launchers.ts'
import { parseOptions } from './options.ts'
import { either, type Outcome, settled, startingScope, withValue } from './scope.ts'
import { type Arg, isFixed, joinArgs, list, literal, programOf, type Step, unknown } from './step.ts'
import { expandText, expandWord, type Scope } from './words.ts'

export const SHELL_LIMITS = { characters: 200_000, depth: 100, steps: 5000 }

export type Analysis = { ok: true; steps: Step[] } | { ok: false; limit: keyof typeof SHELL_LIMITS }

interface Place {
  /** The text that the nodes' positions refer to. */
  source: string
  depth: number
  launched: boolean
  /** Standard input, if the command line spells it out. */
  input?: Arg
}

type NodeOf<Type> = Extract<SyntaxNode, { type: Type }>

const MAX_UNROLLED = 32
const NUMBER = /^-?\d[\w#]*$/
const NUMERIC_TESTS = new Set(list('-eq -ne -lt -le -gt -ge -v -R'))
/** The shell runs a substitution inside a subscript when it evaluates such text as a number or a name. */
const SUBSCRIPT_WITH_COMMAND = /\w\[[^\]]{0,200}(\$\(|`)/
const EVALUATING_BUILTINS = new Set(list('let declare typeset local readonly export printf read unset test [ wait'))
const CODE_VARIABLES = new Set(list('PS4 BASH_ENV PROMPT_COMMAND BASH_CMDS BASH_ALIASES'))

class LimitReached extends Error {
  constructor(readonly limit: keyof typeof SHELL_LIMITS) {
    super(limit)
  }
}

export function analyse(command: string, cwd: string, home: string): Analysis {
  if (command.length > SHELL_LIMITS.characters) return { ok: false, limit: 'characters' }
  const walk = new Walk(command)
  try {
    walk.visit(parse(command), startingScope(command, cwd, home), { source: command, depth: 0, launched: false })
    return { ok: true, steps: walk.steps }
  } catch (error) {
    if (error instanceof LimitReached) return { ok: false, limit: error.limit }
    throw error
  }
}

class Walk {
  readonly steps: Step[] = []

  constructor(private readonly commandLine: string) {}

  visit(node: SyntaxNode, scope: Scope, outer: Place): Outcome {
    if (outer.depth > SHELL_LIMITS.depth) throw new LimitReached('depth')
    const place = { ...outer, depth: outer.depth + 1 }
    switch (node.type) {
      case 'Script': {
        const inner = { ...place, source: node.source ?? place.source }
        if (node.errors?.length) this.begin(textOf(node, inner), scope, inner).undetermined = true
        return this.sequence(node.commands, scope, inner)
      }
      case 'CompoundList':
        return this.sequence(node.commands, scope, outer)
      case 'Statement': {
        const outcome = this.visit(node.command, scope, outer)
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
        return this.visit(node.command, scope, this.redirect(node.redirects, step, scope, place))
      }
      case 'For':
        return this.forLoop(node, scope, place)
      default:
        return this.construct(node, scope, place)
    }
  }

  private sequence(nodes: readonly SyntaxNode[], scope: Scope, place: Place): Outcome {
    return nodes.reduce((before, node) => this.visit(node, either(before.ok, before.failed), place), settled(scope))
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
      last = this.visit(command, scope, { ...place, input })
      input = command.type === 'Command' ? printedBy(command, scope) : undefined
    }
    // Some shells run the last part in the shell itself, and `!` swaps the outcomes.
    return settled(either(scope, either(last.ok, last.failed)))
  }

  /** A loop over a short, known list is followed once for each word, so that its variable is known. */
  private forLoop(node: NodeOf<'For'>, scope: Scope, place: Place): Outcome {
    const name = node.name.value
    const step = this.begin(place.source.slice(node.pos, (node.wordlist?.at(-1) ?? node.name).end), scope, place)
    step.assignments.push({ name, raw: '' })
    for (const word of node.wordlist ?? []) this.scan(word, step, scope, place)
    const words = node.wordlist?.flatMap((word) => expandWord(word, scope)) ?? []
    for (const word of words) this.evaluate(word, scope, place)
    const isShort = words.length > 0 && words.length <= MAX_UNROLLED && place.depth <= 4
    const rounds = (isShort ? words : [unknown(`$${name}`)]).map((word) =>
      this.repeat([node.body], withValue(scope, name, word, this.commandLine), place),
    )
    return settled(rounds.reduce(either, scope))
  }

  /** Follows lists that may each run any number of times. If one changes folder, the next could start anywhere. */
  private repeat(bodies: readonly SyntaxNode[], scope: Scope, place: Place): Scope {
    const { ok, failed } = this.sequence(bodies, scope, place)
    const after = either(scope, either(ok, failed))
    if (after.folders?.length === scope.folders?.length) return after
    const anywhere = { ...after, folders: undefined }
    this.sequence(bodies, anywhere, place)
    return anywhere
  }

  /** Conditions, loops, functions and tests: their words make one step, and any of their lists may run. */
  private construct(node: SyntaxNode, scope: Scope, place: Place): Outcome {
    const step = this.begin(textOf(node, place), scope, place)
    step.intricate = node.type === 'Function' || node.type === 'Select'
    const bodies: SyntaxNode[] = []
    const collect = (child: SyntaxNode): void => {
      if (child.type === 'Elif' || child.type === 'CaseItem') forEachChild(child, collect)
      else if (child.type === 'CompoundList' || (node.type === 'Function' && child === node.body)) bodies.push(child)
      else this.scan(child, step, scope, place)
    }
    forEachChild(node, collect)
    const inner = { ...place, input: node.type === 'Function' ? undefined : place.input }
    if (node.type !== 'If' && node.type !== 'Case') return settled(this.repeat(bodies, scope, inner))
    return settled(
      bodies.reduce((before, body) => {
        const { ok, failed } = this.visit(body, before, inner)
        return either(before, either(ok, failed))
      }, scope),
    )
  }

  private command(node: Command, scope: Scope, place: Place): Outcome {
    const step = this.begin(textOf(node, place), scope, place)
    const inner = this.redirect(node.redirects, step, scope, place)
    const assignments = node.prefix.filter((item) => item.type === 'Assignment')
    const words = node.name ? [node.name, ...node.args] : []
    for (const item of [...assignments, ...words]) this.scan(item, step, scope, place)
    step.assignments.push(...assignments.map(({ name, text }) => ({ name, raw: text })))
    if (!node.name) {
      const assign = (before: Scope, { name, ...rest }: Assignment): Scope =>
        withValue(before, name, assignedValue(rest, before), this.commandLine)
      return settled(assignments.reduce(assign, scope))
    }
    const args = words.flatMap((word) => (word.type === 'Word' ? expandWord(word, scope) : [declared(word, scope)]))
    return this.run(args, step, scope, inner)
  }

  private run(args: Arg[], step: Step, scope: Scope, place: Place): Outcome {
    step.args = args
    for (let inner = unwrap(args); inner; inner = unwrap(inner)) {
      if (step.wrapped.push(step.args) > SHELL_LIMITS.depth) throw new LimitReached('depth')
      step.args = inner
    }
    const [name] = step.args
    if (name && !isFixed(name)) step.undetermined = true
    const program = programOf(step.args)
    if (EVALUATING_BUILTINS.has(program)) for (const arg of step.args) this.evaluate(arg, scope, place)
    const feeder = step.wrapped.find((layer) => programOf(layer) === 'xargs')
    const ends = launchesOf(feeder && place.input ? feeder : step.args, place.input).map((launch) =>
      this.launch(launch, step, scope, place),
    )
    if (program === 'cd' || program === 'pushd' || program === 'popd') {
      const moved = { ...scope, folders: destinations(step.args, scope) }
      return { ok: step.wrapped.length > 0 ? either(scope, moved) : moved, failed: scope }
    }
    const runsHere = /^(eval|source|\.|trap|command|builtin)$/.test(program)
    return settled(runsHere ? ends.reduce(either, scope) : scope)
  }

  private launch(launch: Launch, parent: Step, outerScope: Scope, outer: Place): Scope {
    if (outer.depth > SHELL_LIMITS.depth) throw new LimitReached('depth')
    const scope = launch.elsewhere ? { ...outerScope, folders: undefined } : outerScope
    const place = { ...outer, depth: outer.depth + 4, launched: true }
    if ('args' in launch) {
      const { ok, failed } = this.run(launch.args, this.begin(joinArgs(launch.args), scope, place), scope, place)
      return either(ok, failed)
    }
    const { text } = launch.script
    if (!isFixed(launch.script)) parent.undetermined = true
    // A child shell sees only exported variables, so none counts as known.
    const values = new Map([...scope.values].filter(([name]) => name === 'HOME' || name === 'PWD'))
    const input = launch.script === outer.input ? undefined : outer.input
    const { ok, failed } = this.visit(parse(text), { ...scope, values }, { ...place, source: text, input })
    return { folders: parent.undetermined ? undefined : either(ok, failed).folders, values: scope.values }
  }

  /** Looks for commands in text that the shell may later evaluate as arithmetic. */
  private evaluate({ text, known }: Arg, scope: Scope, place: Place): void {
    if (!known || !SUBSCRIPT_WITH_COMMAND.test(text)) return
    const step = this.begin(text, scope, place)
    step.undetermined = true
  }

  private redirect(redirects: readonly Redirection[], step: Step, scope: Scope, place: Place): Place {
    let { input } = place
    for (const redirect of redirects) {
      this.scan(redirect, step, scope, place)
      const { descriptor, operator } = redirect
      if (descriptor?.type === 'FileDescriptorVariable') step.intricate = true
      if (operator.startsWith('<')) input = descriptor ? undefined : textGivenBy(redirect, scope)
      if (redirect.type !== 'Redirect' || !redirect.target) continue
      for (const target of expandWord(redirect.target, scope)) {
        if (operator.endsWith('&') && /^(\d+-?|-)$/.test(target.text)) continue
        if (operator.startsWith('<')) step.redirects.push({ use: 'read', target })
        if (operator.includes('>')) step.redirects.push({ use: 'edit', target })
      }
    }
    return { ...place, input }
  }

  /** Follows the substitutions in a word, and notes on the step what else expanding it involves. */
  private scan(node: SyntaxNode, step: Step, scope: Scope, outer: Place): void {
    if (outer.depth > SHELL_LIMITS.depth * 3) throw new LimitReached('depth')
    const place = { ...outer, depth: outer.depth + 1 }
    if (node.type === 'Script') return void this.visit(node, scope, { ...place, input: undefined })
    if ('script' in node && !node.script) step.undetermined = true
    const name = variableIn(node)
    if (name && !scope.values.has(name)) step.variables.push(name)
    if (evaluatesText(node, scope)) step.intricate = true
    if (node.type === 'Transform' && node.operand.text === 'P') step.undetermined = true
    if (node.type === 'Assignment' && CODE_VARIABLES.has(node.name)) step.undetermined = true
    if (node.type === 'Assignment') this.evaluate(assignedValue(node, scope), scope, place)
    if (node.type === 'SingleQuoted' && step.intricate) this.evaluate(literal(node.value), scope, place)
    forEachChild(node, (child) => this.scan(child, step, scope, place))
  }

  private begin(text: string, { folders }: Scope, { launched }: Place): Step {
    const step = { text, args: [], wrapped: [], folders, assignments: [], variables: [], redirects: [], launched }
    if (this.steps.push(step) > SHELL_LIMITS.steps) throw new LimitReached('steps')
    return step
  }
}

function textOf({ pos, end }: SyntaxNode, { source }: Place): string {
  return source.slice(pos, end)
}

function variableIn(node: SyntaxNode): string | undefined {
  if (node.type === 'SimpleExpansion') return node.text.slice(1)
  return node.type === 'ParameterExpansion' ? node.parameter : undefined
}

/** Arithmetic, subscripts and indirection treat a variable's text as code, and `${a:=b}` assigns. */
function evaluatesText(node: SyntaxNode, { values }: Scope): boolean {
  const isNumber = (text: string): boolean =>
    NUMBER.test(values.get(text.replace(/^"?\$?|"$/g, ''))?.text ?? text) || /^\$[?#$]$/.test(text)
  switch (node.type) {
    case 'ArithmeticWord':
      return !isNumber(node.value)
    case 'ArithmeticCommandExpansion':
      return true
    case 'ArithmeticBinary':
      return /(?<![=!<>])=$|<<=|>>=/.test(node.operator)
    case 'ArithmeticUnary':
      return node.operator === '++' || node.operator === '--'
    case 'ParameterExpansion':
      return node.prefix === '!' || (node.index !== undefined && !/^(\d+|[@*])$/.test(node.index.text))
    case 'Assignment':
      return node.index !== undefined || node.value.type === 'ArrayValue'
    case 'Slice':
      return ![node.offset, node.length].every((word) => !word || isNumber(word.text.trim()))
    case 'Default':
      return node.operator.endsWith('=')
    case 'Unknown':
      return true
    case 'TestUnary':
      return NUMERIC_TESTS.has(node.operator)
    case 'TestBinary':
      return NUMERIC_TESTS.has(node.operator) && !(isNumber(node.left.text) && isNumber(node.right.text))
    default:
      return false
  }
}

function assignedValue({ value, append, index, text }: Omit<Assignment, 'name'>, scope: Scope): Arg {
  if (value.type !== 'Word' || append || index || value.text.includes('~')) return unknown(text)
  return value.parts ? expandText(value.parts, scope) : literal(value.value)
}

/** An assignment given to `export` and its kin, as the one word that it is. */
function declared(assignment: Assignment, scope: Scope): Arg {
  const { text, known } = assignedValue(assignment, scope)
  return { text: known ? `${assignment.name}=${text}` : assignment.text, raw: assignment.text, known }
}

function textGivenBy(redirect: Redirection, scope: Scope): Arg | undefined {
  if (redirect.type === 'HereString') return redirect.target && expandWord(redirect.target, scope)[0]
  if (redirect.type !== 'HereDoc') return undefined
  const { body, delimiter } = redirect
  if (body.parts) return expandText(body.parts, scope)
  return literal(delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1'))
}

/** What `echo`, `printf` or `cat` with a here-document sends down a pipe. */
function printedBy(command: Command, scope: Scope): Arg | undefined {
  const name = command.name?.text
  const [redirect, ...others] = command.redirects
  if (name === 'cat' && redirect && command.args.length + others.length === 0) return textGivenBy(redirect, scope)
  if ((name !== 'echo' && name !== 'printf') || redirect) return undefined
  const args = command.args.flatMap((word) => (word.type === 'Word' ? expandWord(word, scope) : [unknown(word.text)]))
  const text = joinArgs(args).replace(/\\n$/, '')
  return { ...literal(text.replace(/^-[neE]+ /, '')), known: args.every(isFixed) && !/[\\%]|^-/.test(text) }
}

function destinations(args: readonly Arg[], { folders, values }: Scope): Scope['folders'] {
  const { flags, operands } = parseOptions(args.slice(1), [])
  const target = operands[0] ?? (programOf(args) === 'cd' ? values.get('HOME') : undefined)
  if (!target || !isFixed(target) || flags.length > 0 || /^[-+]/.test(target.text) || !values.has('PWD')) return
  return isAbsolute(target.text) ? [resolve(target.text)] : folders?.map((folder) => resolve(folder, target.text))
}
