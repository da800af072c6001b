// Reins's own keys and tokens are denied to the model, whatever the settings say.
import { join } from 'node:path'
import { statOf } from '../../setup/reading/files.ts'
import type { Places, Rule } from '../../setup/types.ts'
import { toolPattern } from '../verdict.ts'
import { specifierFor } from './pattern.ts'

const SECRETS = ['keys.json', 'mcp-auth']

const rulesByPlaces = new WeakMap<Places, { path: string; rule: Rule }[]>()

/** A deny rule for each secret that exists. Without any rule at all, checking a search's results costs nothing. */
export function secretGuards(places: Places): Rule[] {
  const secrets = rulesByPlaces.get(places) ?? SECRETS.map((name) => guardFor(join(places.reinsDir, name)))
  rulesByPlaces.set(places, secrets)
  return secrets.filter(({ path }) => statOf(path)).map(({ rule }) => rule)
}

function guardFor(path: string): { path: string; rule: Rule } {
  const origin = { scope: 'builtin', file: 'built in' } as const
  return { path, rule: { ...toolPattern('Read', specifierFor(path)), behavior: 'deny', anchor: '/', origin } }
}
