// Removing plugins and marketplaces. The files stay for two weeks, for processes that still use them.
import { UserError } from '../../base/errors.ts'
import { dependenciesOf } from '../../setup/plugins/manifest.ts'
import {
  dataFolder,
  INSTALL_SCOPES,
  type InstallRecord,
  type InstallScope,
  objectAt,
  readInstalls,
  splitId,
} from '../../setup/plugins/state.ts'
import { settingsFile } from '../../setup/project.ts'
import { readJsonPart } from '../../setup/reading/json-part.ts'
import { saveSetting } from '../../setup/settings/save.ts'
import type { Setup } from '../../setup/types.ts'
import { updateJsonFile } from '../../store/json-file.ts'
import { checkNotNeeded } from './choices.ts'
import { filesOf, removeTree, strictly } from './context.ts'
import { findInstalled, installedPlugins } from './installed.ts'
import { retire } from './installing/cache.ts'
import { changeRecords, isSameSlot, type Slot } from './installing/records.ts'
import { forgetMarketplace, marketplaceNames, unknownMarketplace } from './marketplaces.ts'

/** Without a scope, a personal install goes before the one that the team shares. */
export async function uninstallPlugin(
  reference: string,
  { scope: given, keepData = false }: { scope?: InstallScope; keepData?: boolean },
  setup: Setup,
): Promise<{ id: string; scope: InstallScope }> {
  const plugin = findInstalled(reference, setup)
  const { id, installs } = plugin
  if (installs.length === 0)
    throw new UserError(`${id} is not installed here: it runs from ${plugin.root}. Disable it instead.`)
  const at = (scope: InstallScope): Slot | undefined => installs.find((record) => record.scope === scope)
  const scope = given ?? (['user', 'local', 'project'] as const).find(at)
  const slot = scope && at(scope)
  if (!slot) throw new UserError(`${id} is installed at ${installs.map((each) => each.scope).join(' and ')} scope.`)
  if (installs.length === 1) checkNotNeeded([plugin], setup)
  await remove(id, slot, [scope], keepData, setup)
  return { id, scope }
}

/** Uninstalls the dependencies that no plugin chosen by the user needs any more, and returns their ids. */
export async function prunePlugins(
  { scope = 'user', dryRun }: { scope?: InstallScope; dryRun?: boolean },
  setup: Setup,
): Promise<string[]> {
  const plugins = installedPlugins(setup)
  const cameAlong = (installs: InstallRecord[]): boolean =>
    installs.length > 0 && installs.every((record) => record.auto && record.scope === scope)
  const kept = new Set(plugins.filter(({ installs }) => !cameAlong(installs)))
  for (const { id, layout } of kept) {
    const needed = dependenciesOf(id, layout?.about).map((dependency) => dependency.id)
    for (const plugin of plugins) if (needed.includes(plugin.id)) kept.add(plugin)
  }
  const strays = plugins.filter((plugin) => !kept.has(plugin))
  if (!dryRun)
    for (const { id, installs } of strays)
      for (const record of installs) await remove(id, record, [scope], false, setup)
  return strays.map(({ id }) => id)
}

/** Returns the ids of the plugins that went with it. Their data stays. */
export async function removeMarketplace(
  name: string,
  scope: InstallScope | undefined,
  setup: Setup,
): Promise<string[]> {
  if (!marketplaceNames(setup).includes(name)) throw unknownMarketplace(name, setup)
  const path = ['extraKnownMarketplaces', name] as const
  for (const each of scope ? [scope] : INSTALL_SCOPES) await unsetSetting(each, path, setup)
  if (INSTALL_SCOPES.some((each) => holds(settingsFile(setup.places, each), path))) return []

  const all = strictly((problems) => readInstalls(filesOf(setup), problems))
  const installs = all.filter(({ id }) => splitId(id).marketplace === name)
  for (const { id, record } of installs) await remove(id, record, INSTALL_SCOPES, true, setup)
  await forgetMarketplace(name, setup)
  return [...new Set(installs.map(({ id }) => id))]
}

async function remove(
  id: string,
  slot: Slot,
  scopes: readonly InstallScope[],
  keepData: boolean,
  setup: Setup,
): Promise<void> {
  const files = filesOf(setup)
  for (const scope of scopes) await unsetSetting(scope, ['enabledPlugins', id], setup)
  if (scopes.includes('user')) await unset(files.settings, ['enabledPlugins', id])
  const stays = (record: Slot): boolean => !isSameSlot(slot, record)
  const before = await changeRecords(id, files, (records) => records.filter(stays))
  retire(
    before.map(({ installPath }) => installPath),
    files,
  )
  if (keepData || before.some(stays)) return
  await unsetSetting('user', ['pluginConfigs', id], setup)
  await unset(files.credentials, ['pluginSecrets', id])
  // Distinct ids can share a folder name: a.b@c and a-b@c.
  const data = dataFolder(files, id)
  if (!readInstalls(files, []).some((other) => dataFolder(files, other.id) === data)) removeTree(data)
}

type Member = readonly [section: string, key: string]

function holds(file: string, [section, key]: Member): boolean {
  return Object.hasOwn(objectAt(strictly((problems) => readJsonPart(file, problems))?.value, section), key)
}

async function unsetSetting(scope: InstallScope, path: Member, { places }: Setup): Promise<void> {
  if (holds(settingsFile(places, scope), path)) await saveSetting(places, scope, [...path], undefined)
}

async function unset(file: string, path: Member): Promise<void> {
  if (holds(file, path)) await updateJsonFile(file, () => [{ path: [...path], value: undefined }])
}
