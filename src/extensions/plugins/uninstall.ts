// Removing plugins and marketplaces. The files stay for two weeks, for processes that still use them.
import { UserError } from '../../base/errors.ts'
import { readJsonPart } from '../../setup/json-part.ts'
import {
  dataFolder,
  INSTALL_SCOPES,
  type InstallScope,
  objectAt,
  readInstalls,
  splitId,
} from '../../setup/plugins/state.ts'
import { saveSetting, settingsFile } from '../../setup/save.ts'
import type { Setup } from '../../setup/types.ts'
import { updateJsonFile } from '../../store/json-file.ts'
import { retire } from './cache.ts'
import { checkNotNeeded } from './choices.ts'
import { filesOf, removeTree, strictly } from './context.ts'
import { findInstalled } from './installed.ts'
import { forgetMarketplace, marketplaceNames, unknownMarketplace } from './marketplaces.ts'
import { changeRecords, isSameSlot, type Slot } from './records.ts'

/** Without a scope, from every scope that covers this project. Returns the plugin's id. */
export async function uninstallPlugin(
  reference: string,
  { scope, keepData = false }: { scope?: InstallScope; keepData?: boolean },
  setup: Setup,
): Promise<string> {
  const plugin = findInstalled(reference, setup)
  const { id, installs } = plugin
  const slots = installs.filter((record) => (scope ? record.scope === scope : record.scope !== 'managed'))
  if (installs.length === 0)
    throw new UserError(`${id} runs in place from ${plugin.root}. Disable it, or delete that folder.`)
  if (slots.length === 0)
    throw new UserError(`${id} is installed at ${installs.map((each) => each.scope).join(' and ')} scope.`)
  const isLast = slots.length === installs.length
  if (isLast) checkNotNeeded([plugin], setup)
  await remove(
    id,
    slots,
    isLast && !scope ? INSTALL_SCOPES : INSTALL_SCOPES.filter((each) => each === scope),
    keepData,
    setup,
  )
  return id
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
  for (const { id, record } of installs) await remove(id, [record], INSTALL_SCOPES, true, setup)
  await forgetMarketplace(name, setup)
  return [...new Set(installs.map(({ id }) => id))]
}

async function remove(
  id: string,
  slots: readonly Slot[],
  scopes: readonly InstallScope[],
  keepData: boolean,
  setup: Setup,
): Promise<void> {
  const files = filesOf(setup)
  for (const scope of scopes) await unsetSetting(scope, ['enabledPlugins', id], setup)
  if (scopes.includes('user')) await unset(files.settings, ['enabledPlugins', id])
  const stays = (record: Slot): boolean => !slots.some((slot) => isSameSlot(slot, record))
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
