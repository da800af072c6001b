// The action's inputs. Names and meanings are those of anthropics/claude-code-action, so that workflows carry over.
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { isObject, parseJson } from '../../base/schema.ts'

export const DEFAULT_TRIGGER = '@reins'

/** action.yml passes all inputs as JSON in this variable, so that none is ever part of a script. */
export const INPUTS_VARIABLE = 'REINS_ACTION_INPUTS'

export const DEFAULTS = {
  prompt: '',
  claude_args: '',
  settings: '',
  trigger_phrase: DEFAULT_TRIGGER,
  label_trigger: 'reins',
  assignee_trigger: '',
  track_progress: false,
  use_sticky_comment: false,
  base_branch: '',
  branch_prefix: 'reins/',
  branch_name_template: '{{prefix}}{{entityType}}-{{entityNumber}}-{{timestamp}}',
  allowed_bots: '',
  include_comments_by_actor: '',
  exclude_comments_by_actor: '',
  anthropic_api_key: '',
  use_bedrock: false,
  use_vertex: false,
  use_foundry: false,
  github_token: '',
  bot_id: '41898282',
  bot_name: 'github-actions[bot]',
  plugins: '',
  plugin_marketplaces: '',
  display_report: false,
  show_full_output: false,
  path_to_reins_executable: '',
}

export type Inputs = typeof DEFAULTS

/** Inputs of the official action without which a run would do something other than what was asked. */
const REFUSED: Record<string, string> = {
  allowed_non_write_users: 'Only people with write access can start Reins.',
  claude_code_oauth_token: 'Reins has no subscription log-in. Use an API key.',
  use_commit_signing: 'Reins does not sign commits.',
  ssh_signing_key: 'Reins does not sign commits.',
}

export function readInputs(env: Env, warn: (text: string) => void): Inputs {
  const given = parseJson(env[INPUTS_VARIABLE] ?? '')
  if (!isObject(given)) throw new UserError(`${INPUTS_VARIABLE} must hold the action's inputs, as a JSON object.`)
  const inputs: Record<string, string | boolean> = { ...DEFAULTS }
  for (const [name, raw] of Object.entries(given)) {
    const value = String(raw ?? '').trim()
    if (value === '') continue
    if (Object.hasOwn(DEFAULTS, name)) inputs[name] = typeof inputs[name] === 'boolean' ? truthOf(name, value) : value
    else if (REFUSED[name] && value !== 'false') throw new UserError(`Remove the input ${name}. ${REFUSED[name]}`)
    else warn(`Reins has no input ${name}, so it has no effect.`)
  }
  if ([inputs.use_bedrock, inputs.use_vertex, inputs.use_foundry].filter(Boolean).length > 1)
    throw new UserError('Set at most one of use_bedrock, use_vertex and use_foundry.')
  return inputs as Inputs
}

function truthOf(name: string, value: string): boolean {
  if (!/^(true|false)$/i.test(value)) throw new UserError(`The input ${name} must be true or false, not "${value}".`)
  return value.toLowerCase() === 'true'
}

export function listOf(input: string): string[] {
  return input
    .split(/[,\n]/)
    .map((entry) => entry.trim())
    .filter(Boolean)
}

/** A comment, a word, or a quote that nothing closes. */
const TOKEN = /#.*|\\\r?\n|((?:[^\s'"\\]|\\[^\r\n]|'[^']*'|"(?:[^"\\]|\\[\s\S])*")+)|(\S)/g
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs

/** Splits `claude_args` as a shell would, but expands and runs nothing. */
export function splitArguments(text: string): string[] {
  return [...text.matchAll(TOKEN)].flatMap(({ 1: word, 2: stray, index }) => {
    if (stray)
      throw new UserError(`claude_args, line ${text.slice(0, index).split('\n').length}: ${stray} is not closed.`)
    return word?.replace(QUOTED, (_, escaped, single, double) => escaped ?? single ?? unescaped(double)) ?? []
  })
}

function unescaped(doubleQuoted: string): string {
  return doubleQuoted.replace(/\\(["\\$`])/g, '$1')
}
