import { serverRuleName } from '../../setup/rules/tool-names.ts'

export function namePrefix(server: string): string {
  return `${serverRuleName(server)}__`
}

/** Gives each name an acceptable and distinct form. A name that is acceptable already keeps it. */
export function adaptNames(names: readonly string[], adapt: (name: string) => string): Map<string, string> {
  const taken = new Set(names.filter((name) => adapt(name) === name))
  const adapted = new Map([...taken].map((name) => [name, name]))
  for (const name of names) {
    if (adapted.has(name)) continue
    let candidate = adapt(name)
    for (let copy = 2; taken.has(candidate); copy++) candidate = `${adapt(name)}_${copy}`
    taken.add(candidate)
    adapted.set(name, candidate)
  }
  return adapted
}
