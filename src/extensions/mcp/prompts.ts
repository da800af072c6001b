// Servers' prompts, as slash commands.
import { UserError } from '../../base/errors.ts'
import { safeName } from '../../setup/rules/tool-names.ts'
import type { PromptDefinition } from './catalog.ts'
import type { Connection } from './connection.ts'
import { namePrefix } from './names.ts'
import type { McpPrompt } from './types.ts'

export function serverPrompt(connection: Connection, definition: PromptDefinition): McpPrompt {
  const name = namePrefix(connection.server.name) + safeName(definition.name)
  const parameters = definition.arguments
  const argumentHint = parameters.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`)).join(' ')
  return {
    name,
    description: definition.description ?? definition.name,
    argumentHint: argumentHint || undefined,
    async expand(argumentText, signal) {
      const words = splitWords(argumentText)
      const missing = parameters.slice(words.length).find(({ required }) => required)
      if (missing) throw new UserError(`/${name} needs a value for "${missing.name}". Usage: /${name} ${argumentHint}`)
      // The last parameter takes the rest of the line, so that no word is lost.
      const given = parameters.slice(0, words.length).map((parameter, index) => {
        const isLast = index === parameters.length - 1
        return [parameter.name, words.slice(index, isLast ? undefined : index + 1).join(' ')]
      })
      const values = Object.fromEntries(given)
      return connection.use(signal, (session) => session.getPrompt(definition.name, values, signal))
    },
  }
}

function splitWords(text: string): string[] {
  return [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([whole, double, single]) => double ?? single ?? whole)
}
