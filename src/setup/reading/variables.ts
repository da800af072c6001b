// `${…}` placeholders. Each text is expanded in one pass, so a value is never searched for more of them.
import type { Reader } from './reader.ts'

const PLACEHOLDER = /\$\{([A-Za-z_][\w.-]*)(?::-([^}]*))?\}/g
const OPTION_PREFIX = 'user_config.'

export type Lookup = (name: string) => string | undefined

/** A placeholder with no value and no default stays as it is. */
export function expand(text: string, lookup: Lookup, onUnset?: (name: string) => void): string {
  return text.replace(PLACEHOLDER, (whole, name: string, fallback: string | undefined) => {
    const value = fallback === undefined ? lookup(name) : lookup(name) || fallback
    if (value === undefined) onUnset?.(name)
    return value ?? whole
  })
}

/** Fills in the names that `lookup` knows, and leaves the rest, defaults and all, to a shell or a reader. */
export function expandKnown(text: string, lookup: Lookup): string {
  return text.replace(PLACEHOLDER, (whole, name: string) => lookup(name) ?? whole)
}

/** The project's folder, and a plugin's folders and options. Sensitive options never go where a model reads. */
export function sourceVariables({ places, plugin }: Reader, audience: 'process' | 'model'): Lookup {
  return (name) => {
    if (name === 'CLAUDE_PROJECT_DIR') return places.launchDir
    if (name === 'CLAUDE_PLUGIN_ROOT') return plugin?.root
    if (name === 'CLAUDE_PLUGIN_DATA') return plugin?.dataDir
    const option = name.startsWith(OPTION_PREFIX) ? plugin?.options[name.slice(OPTION_PREFIX.length)] : undefined
    return option?.sensitive && audience === 'model' ? undefined : option?.value
  }
}

export function usesOption(text: string): boolean {
  return text.includes(`\${${OPTION_PREFIX}`)
}

/** For a plugin's command line. A path that a shell would split or interpret is left for the shell to expand. */
export function expandForShell(command: string, reader: Reader): string {
  const lookup = sourceVariables(reader, 'model')
  const ifInert: Lookup = (name) => lookup(name)?.match(/^[\w./@+-]+$/)?.[0]
  return reader.plugin ? expandKnown(command, ifInert) : command
}

export function mapValues(
  record: Record<string, unknown> = {},
  change: (text: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(String(value))]))
}
