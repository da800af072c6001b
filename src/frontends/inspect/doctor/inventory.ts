// What loaded, from where, and what it costs in context. Plain data, with no secret in it.
import { estimateTokens } from '../../../base/text.ts'
import type { InstructionFile } from '../../../extensions/instructions/types.ts'
import { skillListing } from '../../../extensions/skills/listing.ts'
import { describeHandler } from '../../../setup/hooks/handlers.ts'
import type { Origin, Setup } from '../../../setup/types.ts'
import type { Place } from './finding.ts'
import { allHooks } from './hooks.ts'
import type { InstructionSurvey } from './instructions.ts'

export interface Entry extends Place {
  name: string
  scope: string
  detail?: string
  /** An estimate of what it adds to the context when it loads. */
  tokens?: number
}

export type Section =
  | 'settings'
  | 'instructions'
  | 'rules'
  | 'hooks'
  | 'skills'
  | 'agents'
  | 'outputStyles'
  | 'mcpServers'
  | 'lspServers'
  | 'plugins'

export interface Inventory {
  loaded: Record<Section, Entry[]>
  shadowed: (Entry & { kind: string; by: Place })[]
  /** Estimated tokens in every request. MCP tools are not counted, as no server is started. */
  context: { instructions: number; skills: number; agents: number }
}

export function inventoryOf(setup: Setup, { atStart, later }: InstructionSurvey): Inventory {
  const { settings, env } = setup
  const loaded: Inventory['loaded'] = {
    settings: setup.stamps.flatMap(({ kind, path, scope, version }) =>
      kind === 'settings' && version ? { name: scope, scope, file: path } : [],
    ),
    instructions: [
      ...atStart.map((file) => instructionEntry(file)),
      ...later.map((file) => instructionEntry(file, true)),
    ],
    rules: setup.rules.map(({ behavior, text, origin }) => entry(`${behavior} ${text}`, origin)),
    hooks: allHooks(setup).map(({ event, matcher, handler, origin }) =>
      entry(matcher ? `${event} ${matcher}` : event, origin, { detail: describeHandler(handler) }),
    ),
    skills: setup.skills.map(({ name, body, origin }) => entry(name, origin, { tokens: estimateTokens(body) })),
    agents: setup.agents.map(({ name, prompt, origin }) => entry(name, origin, { tokens: estimateTokens(prompt) })),
    outputStyles: setup.outputStyles.map(({ name, prompt, origin }) =>
      entry(name, origin, { tokens: estimateTokens(prompt) }),
    ),
    mcpServers: setup.mcpServers.map(({ name, display, state, origin }) =>
      entry(name, origin, { detail: state === 'enabled' ? display : `${display} (${state})` }),
    ),
    lspServers: setup.lspServers.map(({ name, origin }) => entry(name, origin)),
    plugins: setup.plugins.map(({ id, root }) => entry(id, { scope: 'plugin', file: root })),
  }
  return {
    loaded,
    shadowed: setup.shadowed.map(({ kind, name, origin, by }) => ({
      kind,
      ...entry(name, origin),
      by: { file: by.file, line: by.line },
    })),
    context: {
      instructions: estimateTokens(atStart.map(({ text }) => text).join('')),
      skills: estimateTokens(
        skillListing(
          setup.skills.filter(({ paths }) => !paths),
          { settings, env },
        ),
      ),
      agents: estimateTokens(setup.agents.map(({ name, description }) => `${name}: ${description}`).join('\n')),
    },
  }
}

function entry(name: string, { scope, file, line }: Origin, extra: Pick<Entry, 'detail' | 'tokens'> = {}): Entry {
  return { name, scope, file, line, ...extra }
}

function instructionEntry({ path, text, memoryType, globs, parentPath }: InstructionFile, isLazy = false): Entry {
  const scope = memoryType.toLowerCase()
  const when = globs ? `for ${globs.join(', ')}` : 'for files in its folder'
  return {
    name: scope,
    scope,
    file: path,
    detail: isLazy ? when : parentPath && 'imported',
    tokens: estimateTokens(text),
  }
}
