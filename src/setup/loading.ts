// The state of one pass over the files.
import type { Stats } from 'node:fs'
import { absolutePath } from '../base/paths.ts'
import type { JsonObject } from '../base/schema.ts'
import type { ClaudeState } from './claude-state.ts'
import { isUsersFolder } from './project.ts'
import { statOf } from './reading/files.ts'
import { parseJsonPart, readJsonPart, valuePart } from './reading/json-part.ts'
import type { Grant, Reader } from './reading/reader.ts'
import { versionOf } from './stamps.ts'
import { hasBorrowedTrust } from './trust/trust.ts'
import type { JsonPart, Places, Problem, Scope, Setup, SetupOptions, Stamp } from './types.ts'

export class Loading {
  readonly options: SetupOptions
  readonly places: Places
  readonly state: ClaudeState
  readonly problems: Problem[] = []
  readonly stamps: Stamp[] = []
  readonly shadowed: Setup['shadowed'] = []
  /** All that the project asked for, admitted or not. */
  readonly grants: Grant[] = []
  readonly #admitsGrants: boolean

  constructor(inputs: { options: SetupOptions; places: Places; state: ClaudeState }, admitsGrants: boolean) {
    this.options = inputs.options
    this.places = inputs.places
    this.state = inputs.state
    this.#admitsGrants = admitsGrants
  }

  includes(source: 'user' | 'project' | 'local'): boolean {
    return this.options.settingSources?.includes(source) ?? true
  }

  /** `folder` is the `.claude` folder being read, if any. */
  reader(scope: Scope, folder = ''): Reader {
    const { places, problems, options } = this
    const needsTrust = (scope === 'project' || scope === 'local') && !isUsersFolder(folder, places)
    const admit = (grant: Grant): boolean => {
      this.grants.push(grant)
      return this.#admitsGrants
    }
    const stamp = (path: string, stats: Stats | undefined): void => this.stamp(path, 'definitions', scope, stats)
    const reader = { scope, places, problems, env: options.env, stamp }
    return needsTrust ? { ...reader, admit, hasBorrowedTrust: hasBorrowedTrust(options, this.state) } : reader
  }

  /** Call it before reading: a change in between is then noticed rather than missed. */
  stamp(path: string, kind: Stamp['kind'], scope: Scope, stats = statOf(path)): void {
    this.stamps.push({ path, kind, scope, version: versionOf(stats) })
  }

  /** The value of a flag that takes a path, JSON text or the value itself. */
  flagPart(value: string | JsonObject, flag: string): JsonPart | undefined {
    if (typeof value !== 'string') return valuePart(value, flag)
    if (/^\s*[{[]/.test(value)) return parseJsonPart(value, flag, this.problems, 'fatal')
    const file = absolutePath(value, this.places.launchDir, this.places.home)
    if (!statOf(file)) this.problems.push({ severity: 'fatal', file: flag, message: `${file} does not exist.` })
    return readJsonPart(file, this.problems, 'fatal')
  }

  /** Keeps the first entry of each name, and notes those that lose to it. */
  winners<T extends { name: string; origin: Setup['shadowed'][number]['origin'] }>(
    kind: string,
    entries: readonly T[],
  ): T[] {
    const byName = new Map<string, T>()
    for (const entry of entries) {
      const winner = byName.get(entry.name)
      if (winner) this.shadowed.push({ kind, name: entry.name, origin: entry.origin, by: winner.origin })
      else byName.set(entry.name, entry)
    }
    return [...byName.values()]
  }
}
