// Whether the programs and scripts that a command names can start. Nothing is run: the shell text is only parsed.
import { accessSync, constants } from 'node:fs'
import { basename, delimiter, resolve } from 'node:path'
import { isFixed, literal, programOf, type Step } from '../../../permissions/shell/step.ts'
import { analyse } from '../../../permissions/shell/syntax/analyse.ts'
import { readText, statOf } from '../../../setup/reading/files.ts'
import { SCRIPT_NAME } from '../../../setup/trust/scripts.ts'
import type { PluginIdentity, Setup } from '../../../setup/types.ts'
import { error, type Finding, type Place, warning } from './finding.ts'

export interface Launch {
  command: string
  /** When present, no shell is involved. */
  args?: readonly string[]
  /** The subject of a sentence, such as "The Stop hook". */
  owner: string
  place: Place
  plugin?: PluginIdentity
}

export interface Script {
  file: string
  text: string
}

export interface LaunchReport {
  findings: Finding[]
  /** The text files that it runs. */
  scripts: Script[]
}

type Call = Pick<Step, 'args' | 'folders'>

const BUILTINS = new Set(
  `. : [ alias bg break builtin cd command compgen continue declare disown echo eval exec exit export false fg getopts
  hash jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test time
  trap true type typeset ulimit umask unalias unset wait`.split(/\s+/),
)
const INTERPRETERS = /^(node|python[\d.]*|(ba|z|da)?sh|source|\.|ruby|perl|php|bun|deno|uv|npx|tsx|ts-node)$/
const LAUNCHES_FROM_PATH = /^((ba|z|da)?sh|eval|env|xargs|find)$/
const FOLDER_VARIABLE =
  /\$(?:\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)(?::-[^{}]*)?\}|(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)\b)/g
/** A line inside a branch, or one with a fallback. */
const MAY_BE_SKIPPED = /^\s|\|\||&&|;;|\bthen\s+\S/
const MAX_SCRIPT_BYTES = 500_000

export function examineLaunch(launch: Launch, setup: Setup): LaunchReport {
  const report: LaunchReport = { findings: [], scripts: [] }
  for (const call of callsOf(launch, setup)) {
    const [program] = call.args
    if (!program || !isFixed(program) || program.text.includes('${')) continue
    const isDirect = program.text.includes('/')
    if (isDirect) examineScript(program.text, true, call, launch, setup, report)
    else if (isMissing(program.text, launch.command, setup)) {
      const severity = launch.command.includes('||') ? warning : error
      report.findings.push(severity(launch.place, notInstalled(launch.owner, program.text), 'Install it.'))
    }
    const operand = scriptOperand(call)
    if (operand) examineScript(operand, false, call, launch, setup, report)
  }
  return report
}

/** `$CLAUDE_PROJECT_DIR` and its kin are parsed as plain markers and filled in later, as a path may hold spaces. */
function callsOf({ command, args, plugin }: Launch, { places }: Setup): Call[] {
  const marked = (text: string): string => text.replace(FOLDER_VARIABLE, '/%$1$2%')
  const filled = (text: string): string =>
    text
      .replaceAll('/%CLAUDE_PROJECT_DIR%', () => places.launchDir)
      .replaceAll('/%CLAUDE_PLUGIN_ROOT%', () => plugin?.root ?? '')
  const calls = args
    ? [{ args: [command, ...args].map((word) => literal(marked(word))), folders: [places.launchDir] }]
    : stepsIn(marked(command), places)
  return calls.map((call) => ({
    args: call.args.map((arg) => ({ ...arg, text: filled(arg.text) })),
    folders: call.folders?.map(filled),
  }))
}

function stepsIn(script: string, { launchDir, home }: Setup['places']): Step[] {
  const analysis = analyse(script, { cwd: launchDir, home })
  const steps = 'steps' in analysis ? analysis.steps : []
  // What `npx` and its kin launch is found by them, not on the PATH.
  return steps.filter(
    ({ launched }, index) => !launched || LAUNCHES_FROM_PATH.test(programOf(steps[index - 1]?.args ?? [])),
  )
}

/** The file in `node guard.js` or `uv run guard.py`. */
function scriptOperand({ args: [program, ...rest] }: Call): string | undefined {
  if (!INTERPRETERS.test(basename(program?.text ?? ''))) return undefined
  const operand = rest.find(({ text }) => !/^(-.*|run|tsx|ts-node|python3?)$/.test(text) || /^-[cemp]$/.test(text))
  return operand && isFixed(operand) && SCRIPT_NAME.test(operand.text) && !operand.text.includes('${')
    ? operand.text
    : undefined
}

function examineScript(
  name: string,
  isDirect: boolean,
  call: Call,
  launch: Launch,
  setup: Setup,
  report: LaunchReport,
): void {
  const { owner, place } = launch
  const paths = (name.startsWith('/') ? ['/'] : (call.folders ?? [])).map((folder) => resolve(folder, name))
  const file = paths.find((path) => statOf(path)?.isFile())
  if (!file) {
    if (paths[0] && !isProbed(basename(name), launch.command))
      report.findings.push(error(place, `${owner} cannot start: ${name} does not exist.`, 'Correct the path.'))
    return
  }
  if (isDirect && !isExecutable(file)) {
    const finding = error(place, `${owner} cannot start: ${name} is not executable.`, `Run chmod +x ${name}.`)
    report.findings.push({ ...finding, needsRunBit: file })
  }
  const text = (statOf(file)?.size ?? 0) <= MAX_SCRIPT_BYTES ? readText(file, []) : undefined
  if (text === undefined) return
  report.scripts.push({ file, text })
  report.findings.push(...faultsInScript({ file, text }, isDirect, owner, setup))
}

function faultsInScript(script: Script, isDirect: boolean, owner: string, setup: Setup): Finding[] {
  const { file, text } = script
  const top = { file, line: 1 }
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-\S+\s+)*)?(\S+)/.exec(text)?.[1]
  const isShell = /(^|\/)(ba|da)?sh$/.test(interpreter ?? '') || (!interpreter && /\.(ba)?sh$/.test(file))
  if (isShell ? text.includes('\r\n') : isDirect && /^#!.*\r\n/.test(text)) {
    const finding = error(top, `${owner} fails: this script has Windows line ends (CRLF).`, 'Save it with LF.')
    return [{ ...finding, repair: (source) => source.replaceAll('\r\n', '\n') }]
  }
  if (isDirect && text.startsWith('\uFEFF#!')) {
    const finding = error(top, `${owner} fails: a byte order mark hides the "#!" line.`, 'Remove the mark.')
    return [{ ...finding, repair: (source) => source.replace(/^\uFEFF/, '') }]
  }
  if (isDirect && interpreter && !isInstalled(interpreter, setup))
    return [error(top, notInstalled(owner, interpreter), 'Install it.')]
  return isShell ? missingInScript(script, owner, setup) : []
}

function missingInScript({ file, text }: Script, owner: string, setup: Setup): Finding[] {
  const programs = stepsIn(text, setup.places).flatMap(({ args: [program] }) =>
    program && isFixed(program) ? program.text : [],
  )
  // Another file may define functions, or put programs on the PATH. Nobody names a function `jq`, though.
  const isOpenEnded = programs.some((name) => name === 'source' || name === '.')
  const lines = text.split('\n')
  return [...new Set(programs)]
    .filter((name) => /^\w[\w.+-]*$/.test(name) && (!isOpenEnded || name === 'jq') && isMissing(name, text, setup))
    .map((name) => {
      const index = lines.findIndex((line) => !/^\s*#/.test(line) && line.split(/[^\w.+-]+/).includes(name))
      const severity = index < 0 || MAY_BE_SKIPPED.test(lines[index] ?? '') ? warning : error
      return severity({ file, line: Math.max(index, 0) + 1 }, notInstalled(owner, name), 'Install it.')
    })
}

function notInstalled(owner: string, program: string): string {
  return `${owner} calls ${program}, which is not installed, so that step fails.`
}

function isMissing(name: string, shellText: string, setup: Setup): boolean {
  if (BUILTINS.has(name) || isInstalled(name, setup) || isProbed(name, shellText)) return false
  const defined = [...shellText.matchAll(/\bfunction\s+([\w.:-]+)|(?<![\w.:-])([\w.:-]+)\s*\(\)/g)]
  return !/\bPATH=|\buname\b|\$\{?OSTYPE/.test(shellText) && !defined.some((match) => match.includes(name))
}

/** Whether the text first asks if the thing is there. */
function isProbed(name: string, shellText: string): boolean {
  const probes = shellText.match(/(?:\b(?:command -v|which|type|hash)|(?:\[|\btest)(?: !)? -[fxe]) +[^\s;]+/g) ?? []
  return probes.some((probe) => probe.includes(name) || /\b(command -v|which) "?\$/.test(probe))
}

function isInstalled(name: string, { env, places }: Setup): boolean {
  const folders = name.includes('/') ? [''] : (env.PATH ?? '').split(delimiter)
  return folders.some((folder) => isExecutable(resolve(places.launchDir, folder, name)))
}

function isExecutable(file: string): boolean {
  if (!statOf(file)?.isFile()) return false
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}
