// Turns a skill into the text that the model gets. Commands are found in the author's text alone, before any
// argument is put in, and their output is never read for tokens or commands.
import { UserError } from '../../base/errors.ts'
import { hasOwnFolder } from '../../setup/definitions/skills.ts'
import type { Skill } from '../../setup/types.ts'
import { fill, findTokens, type Token, type Values } from './arguments.ts'

export interface RenderOptions {
  /** By name, such as `CLAUDE_SESSION_ID`. Those of the skill and its plugin are added here. */
  variables: Record<string, string>
  runCommand(command: string): Promise<CommandResult>
  shellDisabled: boolean
}

export interface CommandResult {
  status: 'succeeded' | 'failed' | 'refused'
  /** Its output, or why it may not run. */
  text: string
}

export type Rendering = { ok: true; text: string } | { ok: false; reason: string }

interface Piece {
  isCommand: boolean
  /** It stands in a block of Markdown source, where skills about skills show commands that were never meant to run. */
  isExample: boolean
  template: string
  tokens: Token[]
}

const INLINE_COMMAND = /^[ \t]*```![ \t]*\n((?:(?![ \t]*```).*\n)*)[ \t]*```[ \t]*$|(?<=^|\s)!`([^`]+)`/gm
const MARKDOWN_BLOCK = /^([ \t]*```(?:markdown|md)[ \t]*\n(?:(?![ \t]*```).*\n)*)/gm
const NOT_RUN = '[This command was not run: the settings turn off shell commands in skills.]'

export async function renderSkill(skill: Skill, argumentText: string, options: RenderOptions): Promise<Rendering> {
  const variables = { ...variablesOf(skill), ...options.variables }
  const values = { argumentText: argumentText.trim(), argumentNames: skill.argumentNames, variables }
  const pieces = piecesOf(skill.body.trim() || skill.description, values)
  let text = hasOwnFolder(skill) ? `Base directory for this skill: ${skill.directory}\n\n` : ''
  try {
    // All are filled before any runs, so that a refused argument leaves nothing half done.
    const filled = await Promise.all(pieces.map(async (piece) => ({ ...piece, text: await filledText(piece) })))
    for (const piece of filled) text += piece.isCommand ? await outputOf(piece, skill, options) : piece.text
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return { ok: false, reason: `/${skill.name} did not load (${skill.origin.file}): ${error.message}` }
  }
  const namesArguments = pieces.some(({ tokens }) => tokens.some(({ kind }) => kind === 'argument'))
  return {
    ok: true,
    text: namesArguments || !values.argumentText ? text : `${text}\n\nARGUMENTS: ${values.argumentText}`,
  }
}

/** As written, with their tokens still in them. */
export function inlineCommands(body: string): string[] {
  return [...body.matchAll(INLINE_COMMAND)].map(([, fenced, inline = '']) => (fenced ?? inline).trim())
}

/** Those whose failure stops the skill. */
export function requiredCommands(body: string): string[] {
  return inlineCommands(body.replace(MARKDOWN_BLOCK, '```\n'))
}

function piecesOf(body: string, values: Values): Piece[] {
  return body.split(MARKDOWN_BLOCK).flatMap((section, place) =>
    // Splitting leaves the text, a fenced command and an inline command in turn.
    section.split(INLINE_COMMAND).flatMap((template: string | undefined, index) => {
      const kind = { isCommand: index % 3 > 0, isExample: place % 2 > 0 }
      return template ? [{ ...kind, template, tokens: findTokens(template, values) }] : []
    }),
  )
}

async function filledText({ isCommand, template, tokens }: Piece): Promise<string> {
  if (!isCommand || tokens.length === 0) return fill(template, tokens, ({ value }) => value)
  const { fillCommand } = await import('./inline-command.ts')
  try {
    return fillCommand(template, tokens)
  } catch (error) {
    throw error instanceof UserError ? new UserError(`in \`${template.trim()}\`, ${error.message}.`) : error
  }
}

async function outputOf(
  { text: command, template, isExample }: Piece & { text: string },
  { origin }: Skill,
  options: RenderOptions,
): Promise<string> {
  if (options.shellDisabled && origin.scope !== 'managed' && origin.scope !== 'builtin') return NOT_RUN
  const { status, text } = await options.runCommand(command.trim())
  if (status === 'succeeded') return text.trimEnd()
  if (isExample) return `!\`${template}\``
  const quoted = `\`${command.trim()}\``
  if (status === 'failed') throw new UserError(`its command ${quoted} did not succeed. ${text}`)
  throw new UserError(text.includes(quoted) ? text : `its command ${quoted} was not run. ${text}`)
}

function variablesOf({ directory, origin: { plugin } }: Skill): Record<string, string> {
  if (!plugin) return { CLAUDE_SKILL_DIR: directory }
  const options = Object.entries(plugin.options).filter(([, { sensitive }]) => !sensitive)
  return {
    CLAUDE_SKILL_DIR: directory,
    CLAUDE_PLUGIN_ROOT: plugin.root,
    CLAUDE_PLUGIN_DATA: plugin.dataDir,
    ...Object.fromEntries(options.map(([key, { value }]) => [`user_config.${key}`, value])),
  }
}
