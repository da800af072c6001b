// The plugins that this project can use, on or off.
import { UserError } from '../../base/errors.ts'
import { skillsFolderRoots } from '../../setup/plugins/discover.ts'
import { type Layout, readLayout } from '../../setup/plugins/layout.ts'
import { Locator } from '../../setup/plugins/locate.ts'
import { appliesHere, type InstallRecord, readInstalls, splitId } from '../../setup/plugins/state.ts'
import { didYouMean } from '../../setup/problems.ts'
import type { Problem, Setup } from '../../setup/types.ts'
import { distinct, filesOf, strictly } from './context.ts'

export interface InstalledPlugin {
  id: string
  version: string
  /** Whether a run in this project loads it. */
  enabled: boolean
  root: string
  /** Empty for a plugin that runs in place. */
  installs: InstallRecord[]
  /** Absent when the plugin cannot load. */
  layout?: Layout
  problems: Problem[]
}

export function installedPlugins(setup: Setup): InstalledPlugin[] {
  const { places, settings } = setup
  const files = filesOf(setup)
  const installs = strictly((problems) => readInstalls(files, problems)).filter(({ record }) =>
    appliesHere(record, places),
  )
  const locator = new Locator({ files, places, settings, problems: [] })
  const inPlace = new Map([
    ...skillsFolderRoots(places).map(
      (root) => [`${readLayout(root, undefined, [])?.about.name}@skills-dir`, root] as const,
    ),
    ...setup.plugins.filter(({ id }) => id.endsWith('@inline')).map(({ id, root }) => [id, root] as const),
  ])
  const named = [...setup.plugins.map(({ id }) => id), ...Object.keys(settings.enabledPlugins ?? {})]
  const ids = new Set([...installs.map(({ id }) => id), ...inPlace.keys(), ...named])
  return [...ids].sort().flatMap((id) => {
    const root = inPlace.get(id)
    const location = root ? { root } : locator.locate(id)
    if (!location) return []
    const problems: Problem[] = []
    const layout = readLayout(location.root, location.entry, problems)
    const whenLoading = setup.problems.filter(({ plugin }) => plugin === id)
    const records = installs.filter((install) => install.id === id).map(({ record }) => record)
    const version = layout?.about.version ?? records[0]?.version ?? 'unknown'
    const enabled = setup.plugins.some((plugin) => plugin.id === id)
    return {
      id,
      version,
      enabled,
      root: location.root,
      installs: records,
      layout,
      problems: distinct([...problems, ...whenLoading]),
    }
  })
}

/** `reference` is an id, or a name that only one plugin has. */
export function findInstalled(reference: string, setup: Setup): InstalledPlugin {
  const all = installedPlugins(setup)
  const [found, ...others] = all.filter(({ id }) => isNamed(id, reference))
  if (found && others.length > 0)
    throw new UserError(`Say which one: ${[found, ...others].map(({ id }) => id).join(' or ')}.`)
  if (found) return found
  const fix =
    didYouMean(
      reference,
      all.flatMap(({ id }) => [id, splitId(id).name]),
    ) ?? 'See `reins plugin list`.'
  throw new UserError(`The plugin "${reference}" is not installed. ${fix}`)
}

export function isNamed(id: string, reference: string): boolean {
  return id === reference || splitId(id).name === reference
}
