// The verdict on a shell command line, in four stages:
//   syntax/    parses it into steps, the simple commands that it may run
//   programs/  says what each well-known program does with its arguments
//   files/     finds the files that those arguments stand for
//   judge-part.ts then holds each step to the rules, and the strictest verdict wins.
import type { Rule, ToolPattern } from '../../setup/types.ts'
import { bareRule, isBare, objectingRule, ruleNamesTool } from '../patterns.ts'
import type { Access, Decision, Policy } from '../types.ts'
import { allow, byRule, deny, strictest, toolPattern, type Verdict } from '../verdict.ts'
import { type CommandContext, judgePart, quote } from './judge-part.ts'
import { approves, catches, catchesWhole, mightCatch } from './matching.ts'
import { examine } from './part.ts'
import type { Step } from './step.ts'
import { type Analysis, analyse } from './syntax/analyse.ts'

type ShellAccess = Extract<Access, { kind: 'shell' }>

const MAX_SUGGESTIONS = 5

export async function judgeShell(
  tool: string,
  access: ShellAccess,
  policy: Policy,
): Promise<Verdict & Pick<Decision, 'readOnly' | 'parts'>> {
  const analysis = analysisOf(access.command, policy)
  if ('tooMuch' in analysis) {
    return {
      ...deny(`The command is past the limit of ${analysis.tooMuch}, so it cannot be checked.`),
      readOnly: false,
    }
  }
  const parts = await examine(analysis.steps, policy)
  const rules = policy.rules.filter((rule) => !isBare(rule) && ruleNamesTool(rule, tool))
  const isConfined = confines(access, analysis.steps, policy)
  const sandboxApproves = isConfined && policy.settings.sandbox?.autoAllowBashIfSandboxed !== false
  const context = {
    tool,
    policy,
    rules,
    steps: analysis.steps,
    isConfined,
    approveAll: wholesaleApproval(tool, access.command, rules, sandboxApproves, policy),
  }
  const judged = []
  for (const part of parts) judged.push({ text: part.step.text, ...(await judgePart(part, context)) })

  const wholeRule =
    objectingRule(rules, (rule) => catchesWhole(rule, access.command)) ??
    (sandboxApproves ? undefined : bareRule(policy.rules, 'ask', tool))
  const verdict = strictest([...judged, wholeRule && byRule(quote(access.command), wholeRule)])
  return {
    ...(verdict ?? allow('The command does nothing.')),
    suggestions: verdict?.behavior === 'ask' && !verdict.insistent ? suggestionsFor(tool, access.command, judged) : [],
    readOnly: parts.every(({ readOnly }) => readOnly),
    parts: judged.map(({ text, behavior, reason, rule }) => ({ text, behavior, reason, rule })),
  }
}

export async function isReadOnlyCommand(command: string, policy: Policy): Promise<boolean> {
  const analysis = analysisOf(command, policy)
  return 'steps' in analysis && (await examine(analysis.steps, policy)).every(({ readOnly }) => readOnly)
}

/** Whether any part of the command is, or might turn out to be, one that a pattern describes. */
export function commandTest(command: string, policy: Policy): (pattern: ToolPattern) => boolean {
  const analysis = analysisOf(command, policy)
  return (pattern) =>
    'tooMuch' in analysis ||
    catchesWhole(pattern, command) ||
    analysis.steps.some((step) => catches(pattern, step) || mightCatch(pattern, step))
}

/** Whether the command will run inside the sandbox. */
export function runsConfined(access: ShellAccess, policy: Policy): boolean {
  const analysis = analysisOf(access.command, policy)
  return confines(access, 'steps' in analysis ? analysis.steps : [], policy)
}

function analysisOf(command: string, { cwd, places, env }: Policy): Analysis {
  return analyse(command, { cwd, home: places.home, isZsh: env.CLAUDE_CODE_SHELL?.endsWith('zsh') })
}

function confines(access: ShellAccess, steps: readonly Step[], { sandboxed, settings }: Policy): boolean {
  if (!sandboxed) return false
  if (access.unsandboxed && settings.sandbox?.allowUnsandboxedCommands !== false) return false
  // A name alone, such as `docker`, stands for every use of the program.
  const excluded = (settings.sandbox?.excludedCommands ?? []).map((entry) =>
    toolPattern('Bash', /[\s*]/.test(entry) ? entry : `${entry} *`),
  )
  return !steps.some((step) => !step.launched && excluded.some((pattern) => approves(pattern, step)))
}

/** A rule for all of Bash or for this exact command line, bypass mode, or the sandbox. */
function wholesaleApproval(
  tool: string,
  command: string,
  rules: readonly Rule[],
  sandboxApproves: boolean,
  policy: Policy,
): CommandContext['approveAll'] {
  const rule =
    bareRule(policy.rules, 'allow', tool) ??
    rules.find(({ behavior, specifier }) => behavior === 'allow' && specifier === command.trim())
  if (rule) return (subject) => byRule(subject, rule)
  if (policy.mode === 'bypassPermissions') return (subject) => allow(`${subject} is allowed in bypassPermissions mode.`)
  return sandboxApproves && policy.mode !== 'plan'
    ? (subject) => allow(`${subject} runs inside the sandbox.`)
    : undefined
}

/** A rule for each part that asks. If a part has none, or there are too many, one for the exact command line. */
function suggestionsFor(tool: string, command: string, verdicts: readonly Verdict[]): ToolPattern[] {
  const each = verdicts.filter(({ behavior }) => behavior === 'ask').map(({ suggestions = [] }) => suggestions)
  const unique = [...new Map(each.flat().map((pattern) => [pattern.text, pattern])).values()]
  if (each.every(({ length }) => length > 0) && unique.length <= MAX_SUGGESTIONS) return unique
  return /[*\n]/.test(command.trim()) ? [] : [toolPattern(tool, command.trim())]
}
