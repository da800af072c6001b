// What the model is told of a command that has ended, and what the workspace keeps of it.
import { isOn, positiveInteger } from '../../base/env.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import type { Job } from './run-command.ts'
import type { Exit } from './shell.ts'
import { noteShownFile } from './shown-file.ts'

const DEFAULT_OUTPUT_CHARS = 30_000
const MAX_OUTPUT_CHARS = 150_000
const EXCERPT_CHARS = 10_000
/** When one of these comes last, exit code 1 is an answer. After `&&` the code may be another command's. */
const ANSWERS_WITH_ONE =
  /(?:^|[;\n|])[ \t]*(?:\w+=[^\s;|&]* +)*(?:[ef]?grep|rg|find|diff|test|\[|git (?:-C \S+ |--no-pager )?(?:diff|grep))\s[^;\n|&]*$/
const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\d?>&\d/g

export function resultOf({ input, output, stopped }: Job, { code, folder }: Exit, context: ToolContext): ToolResult {
  const isAnswer = code === 1 && answersWithOne(input.command, output.firstLine())
  const failed = stopped !== undefined || (code !== 0 && !isAnswer)
  const limit = Math.min(
    positiveInteger(context.env, 'BASH_MAX_OUTPUT_LENGTH') ?? DEFAULT_OUTPUT_CHARS,
    MAX_OUTPUT_CHARS,
  )
  const stdout = output.text(failed ? Math.min(limit, EXCERPT_CHARS) : limit, EXCERPT_CHARS).trimEnd()
  const shownFile = code === 0 ? noteShownFile(input.command, context) : undefined
  const stderr = stopped ?? (folder ? moveTo(folder, context) : '')
  const status = failed ? `Exit code ${code}` : ''
  const returnCodeInterpretation = isAnswer ? 'Exit code 1: no match, or a difference' : undefined
  const saved = output.path && { persistedOutputPath: output.path, persistedOutputSize: output.size }
  return {
    content: [status, stdout, stderr].filter(Boolean).join('\n') || (returnCodeInterpretation ?? '(no output)'),
    details: { stdout, stderr, interrupted: stopped !== undefined, isImage: false, returnCodeInterpretation, ...saved },
    isError: failed,
    shownFile,
  }
}

function answersWithOne(command: string, firstLine: string): boolean {
  const bare = command.replace(QUOTED, 'x').trim()
  // A `cd` that fails says so, and the code is then its own.
  return ANSWERS_WITH_ONE.test(firstLine.includes('cd:') ? bare : bare.replace(/^cd \S+ &&/, ''))
}

/** Carries a `cd` over where that is allowed. Returns what the model must be told. */
function moveTo(folder: string, { workspace, env }: ToolContext): string {
  if (folder === workspace.cwd) return ''
  const stays = !isOn(env, 'CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR') && workspace.mayStayIn(folder)
  workspace.cwd = stays ? folder : workspace.root
  return workspace.cwd === folder ? '' : `Shell cwd was reset to ${workspace.root}`
}
