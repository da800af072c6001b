// One path for `.claude` folders and plugins alike.

import { readHooks } from '../hooks/hooks.ts'
import { readMarkdown } from '../reading/fields.ts'
import { originOf } from '../reading/json-part.ts'
import { Finder } from '../reading/markdown-files.ts'
import type { Reader, SourceContext } from '../reading/reader.ts'
import { readLspServers } from '../servers/lsp.ts'
import { readMcpServers } from '../servers/mcp.ts'
import type { OutputStyle, Scope, Setup, Source } from '../types.ts'
import { readAgents } from './agents.ts'
import { readSkills } from './skills.ts'

export type SourceContent = Pick<Setup, 'skills' | 'agents' | 'outputStyles' | 'hooks' | 'mcpServers' | 'lspServers'>

export function readSource(source: Source, context: SourceContext): SourceContent {
  const reader = { ...context, scope: source.scope, plugin: source.plugin }
  return {
    skills: readSkills(source, reader),
    agents: readAgents(source.agents, reader),
    outputStyles: readOutputStyles(source.outputStyles, reader),
    hooks: source.hooks.flatMap((part) => readHooks(part, reader)),
    mcpServers: source.mcpServers.flatMap((part) => readMcpServers(part, reader)),
    lspServers: source.lspServers.flatMap((part) => readLspServers(part, reader)),
  }
}

/** A `.claude` folder. Its hooks and servers are in other files, which have layers of their own. */
export function folderSource(folder: string, scope: Scope): Source {
  return {
    scope,
    skills: [`${folder}/skills`],
    commands: [`${folder}/commands`],
    agents: [`${folder}/agents`],
    outputStyles: [`${folder}/output-styles`],
    hooks: [],
    mcpServers: [],
    lspServers: [],
    settings: [],
  }
}

function readOutputStyles(paths: readonly string[], reader: Reader): OutputStyle[] {
  return new Finder(reader).markdown(paths).map(({ file, text, segments }) => {
    const { fields, body } = readMarkdown(text, file, reader)
    const name = fields.text('name') ?? segments.at(-1) ?? ''
    return {
      name: reader.plugin ? `${reader.plugin.name}:${name}` : name,
      description: fields.text('description') ?? '',
      prompt: body,
      keepCodingInstructions: fields.flag('keep-coding-instructions') ?? false,
      forced: reader.plugin && fields.flag('force-for-plugin'),
      origin: originOf(fields.whole, reader),
    }
  })
}
