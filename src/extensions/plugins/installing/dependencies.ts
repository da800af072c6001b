// Plugins that need other plugins.

import satisfies from 'semver/functions/satisfies.js'
import maxSatisfying from 'semver/ranges/max-satisfying.js'
import { UserError } from '../../../base/errors.ts'
import { dependenciesOf } from '../../../setup/plugins/manifest.ts'
import { splitId } from '../../../setup/plugins/state.ts'
import { type PluginContext, strictly } from '../context.ts'
import { type InstalledPlugin, installedPlugins } from '../installed.ts'
import { findOffer } from '../offers.ts'
import { listTags } from '../sources/git.ts'
import { externalSource, repositoryOf } from '../sources/plugin.ts'
import { type Offer, type Staged, stage } from './stage.ts'

/** The plugin first, then whatever it needs, directly or not, that is not yet on in a fitting version. */
export async function stageWithDependencies(offer: Offer, staging: string, context: PluginContext): Promise<Staged[]> {
  const working = installedPlugins(context.setup).filter(({ enabled }) => enabled)
  const allowed = [
    offer.marketplace.name,
    ...(offer.marketplace.catalog.part.value.allowCrossMarketplaceDependenciesOn ?? []),
  ]
  const staged = [await stage(offer, staging, context)]
  for (const dependent of staged) {
    for (const { id, range } of dependenciesOf(dependent.id, dependent.about)) {
      const fits = ({ version }: { version: string }): boolean => !range || satisfies(version, range)
      if (working.some((plugin) => plugin.id === id && fits(plugin))) continue
      const marketplace = splitId(id).marketplace ?? ''
      if (!allowed.includes(marketplace))
        throw new UserError(`${dependent.id} needs ${id}, from another marketplace. Install that plugin first.`)
      const wanted = await findOffer(id, context)
      let dependency = staged.find((each) => each.id === wanted.id)
      if (!dependency) {
        dependency = await stage({ ...wanted, tag: range && (await bestTag(wanted, range, context)) }, staging, context)
        staged.push(dependency)
      }
      if (!fits(dependency)) throw mismatch(dependent.id, id, range, dependency.version)
    }
  }
  for (const dependent of working) if (!staged.some(({ id }) => id === dependent.id)) checkStillFits(dependent, staged)
  return staged
}

function checkStillFits(dependent: InstalledPlugin, staged: readonly Staged[]): void {
  for (const { id, range } of dependenciesOf(dependent.id, dependent.layout?.about)) {
    const version = staged.find((each) => each.id === id)?.version
    if (range && version && !satisfies(version, range)) throw mismatch(dependent.id, id, range, version)
  }
}

function mismatch(dependent: string, id: string, range: string | undefined, version: string): UserError {
  return new UserError(`${dependent} needs ${id} ${range}, but the marketplace offers ${version}.`)
}

/** Releases are tagged `<name>--v<version>`. */
async function bestTag({ entry }: Offer, range: string, context: PluginContext): Promise<string | undefined> {
  const repository = repositoryOf(strictly((problems) => externalSource(entry, problems)))
  if (!repository) return undefined
  const prefix = `${entry.value.name}--v`
  const tags = (await listTags(repository.url, context)).filter((tag) => tag.startsWith(prefix))
  const best = maxSatisfying(
    tags.map((tag) => tag.slice(prefix.length)),
    range,
  )
  return best ? prefix + best : undefined
}
