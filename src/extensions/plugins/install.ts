// Install and update: stage, show, and only then change anything.
import { UserError } from '../../base/errors.ts'
import { type InstallRecord, type InstallScope, splitId } from '../../setup/plugins/state.ts'
import { formatProblem } from '../../setup/problems.ts'
import { choiceAt } from './choices.ts'
import { parseOptions, saveOptions } from './configure.ts'
import { distinct, type PluginContext, withStaging } from './context.ts'
import { findInstalled, installedPlugins, isNamed } from './installed.ts'
import { stageWithDependencies } from './installing/dependencies.ts'
import { type Staged, stage } from './installing/stage.ts'
import { isCurrent, Transaction } from './installing/transaction.ts'
import { type Marketplace, refreshMarketplace } from './marketplaces.ts'
import { findOffer, requireOffer } from './offers.ts'
import { type Preview, previewPlugin } from './preview.ts'

export interface Outcome {
  id: string
  version: string
  result: 'installed' | 'installed, but off by default' | 'updated' | 'up to date' | 'declined'
}

/** Shown the plugin and whatever comes with it. Nothing changes unless it resolves to true. */
export type Approve = (previews: Preview[]) => Promise<boolean>

export async function installPlugin(
  reference: string,
  { scope, options = [], approve }: { scope: InstallScope; options?: readonly string[]; approve: Approve },
  context: PluginContext,
): Promise<Outcome> {
  const { setup } = context
  const offer = await findOffer(reference, context)
  return withStaging(setup, async (staging) => {
    const [plugin, ...dependencies] = (await stageWithDependencies(offer, staging, context)) as [Staged, ...Staged[]]
    const { id, version, about } = plugin
    const values = parseOptions(options, about.userConfig, setup.places)
    if (!(await approve([plugin, ...dependencies].map(({ preview }) => preview))))
      return { id, version, result: 'declined' }

    const isOn =
      choiceAt(id, scope, setup) === true || (offer.entry.value.defaultEnabled ?? about.defaultEnabled ?? true)
    const slot = { scope, ...(scope !== 'user' && { projectPath: setup.places.projectRoot }) }
    await Transaction.run(context, async (transaction) => {
      for (const dependency of dependencies) await transaction.installDependency(dependency, slot)
      await transaction.install(plugin, slot, isOn)
      await saveOptions(id, values, setup)
    })
    return { id, version, result: isOn ? 'installed' : 'installed, but off by default' }
  })
}

interface UpdateRequest {
  scope?: InstallRecord['scope']
  approve: Approve
  /** Shared by several updates, it makes them fetch each marketplace only once. */
  refreshed?: Map<string, Marketplace>
}

/** Goes by content, so files that changed under the same version number are picked up too. */
export async function updatePlugin(
  reference: string,
  { scope, approve, refreshed }: UpdateRequest,
  context: PluginContext,
): Promise<Outcome> {
  const { setup } = context
  const { id, installs } = findInstalled(reference, setup)
  const records = installs.filter((record) => scope === undefined || record.scope === scope)
  const [first] = records
  if (!first)
    throw new UserError(
      `${id} ${scope ? `is not installed at ${scope} scope` : 'runs in place and has no copy to update'}.`,
    )
  const { name, marketplace = '' } = splitId(id)
  const current = refreshed?.get(marketplace) ?? (await refreshMarketplace(marketplace, context))
  refreshed?.set(marketplace, current)
  const offer = { ...requireOffer(current, name), id }
  return withStaging(setup, async (staging) => {
    const [plugin, ...dependencies] = (await stageWithDependencies(offer, staging, context)) as [Staged, ...Staged[]]
    const { version } = plugin
    if (dependencies.length === 0 && records.every((record) => isCurrent(record, plugin)))
      return { id, version, result: 'up to date' }
    if (!(await approve([plugin, ...dependencies].map(({ preview }) => preview))))
      return { id, version, result: 'declined' }
    await Transaction.run(context, async (transaction) => {
      for (const dependency of dependencies) await transaction.installDependency(dependency, first)
      for (const record of records) await transaction.install(plugin, record)
    })
    return { id, version, result: 'updated' }
  })
}

/** For a plugin that is not installed, this fetches it and keeps nothing. */
export async function pluginDetails(reference: string, context: PluginContext): Promise<Preview> {
  const { setup } = context
  if (!installedPlugins(setup).some(({ id }) => isNamed(id, reference))) {
    const offer = await findOffer(reference, context)
    return withStaging(setup, async (staging) => (await stage(offer, staging, context)).preview)
  }
  const { id, root, layout, version, problems } = findInstalled(reference, setup)
  if (!layout) throw new UserError(problems.map(formatProblem).join('\n'))
  const preview = previewPlugin({ id, root, layout }, setup)
  return { ...preview, version, problems: distinct([...problems, ...preview.problems]) }
}
