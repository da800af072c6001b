// What may follow a `/` at the start of the prompt, or an `@` anywhere in it, and the paths of a `!` command.
import type { AutocompleteItem, AutocompleteProvider, AutocompleteSuggestions } from '@earendil-works/pi-tui'
import type { Runtime } from '../../../engine/session/runtime.ts'
import { availableAgents } from '../../../extensions/agents/available.ts'
import { allCommands } from '../commands/registry.ts'
import { sourceName } from '../format.ts'
import { dotted, oneLine } from '../layout.ts'
import type { FileIndex } from './file-index.ts'
import { mentionOf } from './mentions.ts'

const MAX_FILES = 30
const COMMAND = /^\/[^\s/]*$/
const MENTION = /(?<=^|\s)@("[^"]*|\S*)$/
const SHELL_WORD = /(?:\\.|[^\s!\\'"=;&|<>()])*$/
const SPECIAL_TO_SHELL = /[^\p{L}\p{N}_./@%+:,-]/gu

export function completionFor(runtime: Runtime): AutocompleteProvider {
  let index: Promise<FileIndex> | undefined
  const files = (): Promise<FileIndex> => {
    index ??= import('./file-index.ts').then(({ FileIndex }) => new FileIndex(runtime))
    return index
  }
  return {
    async getSuggestions(lines, row, column, { force: isAskedFor }) {
      const typed = lines[row]?.slice(0, column) ?? ''
      if (row === 0 && COMMAND.test(typed)) return { prefix: typed, items: commandItems(runtime, typed.slice(1)) }
      if (lines[0]?.startsWith('!')) return isAskedFor ? shellPaths(await files(), typed) : null
      const [prefix, query] = MENTION.exec(typed) ?? []
      if (!prefix || query === undefined) return null
      const paths = await (await files()).search(query.replace(/^"?(\.\/)?/, ''), MAX_FILES)
      const fileItems = paths.map((path) => ({ value: mentionOf(path), label: oneLine(path) }))
      const named = namedItems(runtime, query)
      return { prefix, items: /^agent|:/.test(query) ? [...named, ...fileItems] : [...fileItems, ...named] }
    },
    applyCompletion(lines, row, column, { value }, prefix) {
      const line = lines[row] ?? ''
      const head = line.slice(0, column - prefix.length) + value + (value.endsWith('/') ? '' : ' ')
      return { lines: lines.with(row, head + line.slice(column)), cursorLine: row, cursorCol: head.length }
    },
  }
}

function shellPaths(files: FileIndex, typed: string): AutocompleteSuggestions {
  const prefix = SHELL_WORD.exec(typed)?.[0] ?? ''
  const escaped = (path: string): string =>
    path.replace(SPECIAL_TO_SHELL, (each, at) => (at === 0 && path.startsWith('~/') ? each : `\\${each}`))
  const paths = files.inTypedFolder(prefix.replace(/\\(.)/g, '$1'), MAX_FILES)
  // A control character in a name could not be seen, and a line break would end the command.
  const items = paths
    .filter((path) => !/\p{Cc}/u.test(path))
    .map((path) => ({ value: escaped(path), label: oneLine(path) }))
  return { prefix, items }
}

/** Enter runs the first of these, so a name must hold the letters as they were typed. */
function commandItems(runtime: Runtime, query: string): AutocompleteItem[] {
  const wanted = query.toLowerCase()
  const ranked = allCommands(runtime).map((command) => {
    const names = [command.name.toLowerCase(), ...(command.aliases ?? [])]
    const tests = [names.includes(wanted), names[0]?.startsWith(wanted), names.some((name) => name.includes(wanted))]
    return { command, rank: tests.indexOf(true) }
  })
  return ranked
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ command: { name, description, argumentHint, origin, aliases } }) => ({
      value: `/${aliases?.includes(wanted) ? wanted : name}`,
      label: oneLine(`/${name}`),
      description: oneLine(
        dotted(argumentHint, origin && origin.scope !== 'builtin' && sourceName(origin), description),
      ),
    }))
}

function namedItems({ setup, servers }: Runtime, query: string): AutocompleteItem[] {
  const agents = availableAgents(setup).map(({ name, description }) => ({ label: `agent-${name}`, description }))
  const resources = (servers?.resources() ?? []).map(({ server, uri, name }) => ({
    label: `${server}:${uri}`,
    description: name,
  }))
  return [...agents, ...resources]
    .filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()))
    .map(({ label, description }) => ({
      value: mentionOf(label),
      label: oneLine(label),
      description: oneLine(description),
    }))
}
