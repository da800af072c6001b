// Turning plugins on and off.

import { UserError } from '../../base/errors.ts'
import { dependenciesOf } from '../../setup/plugins/manifest.ts'
import { INSTALL_SCOPES, type InstallScope, objectAt } from '../../setup/plugins/state.ts'
import { settingsFile } from '../../setup/project.ts'
import { readJsonPart } from '../../setup/reading/json-part.ts'
import { saveSetting } from '../../setup/settings/save.ts'
import type { Setup } from '../../setup/types.ts'
import { findInstalled, type InstalledPlugin, installedPlugins } from './installed.ts'
import { checkChoiceAllowed } from './policy.ts'

export interface Choice {
  id: string
  scope: InstallScope
  /** A narrower scope that says the opposite, and so wins in this project. */
  overriddenBy?: InstallScope
}

/** The plugin first, then those that it needs and that were off. */
export async function enablePlugin(
  reference: string,
  scope: InstallScope | undefined,
  setup: Setup,
): Promise<Choice[]> {
  const wanted = [findInstalled(reference, setup)]
  for (const plugin of wanted) {
    checkChoiceAllowed(plugin.id, true, setup)
    const needed = dependenciesOf(plugin.id, plugin.layout?.about).map(({ id }) => findInstalled(id, setup))
    wanted.push(...needed.filter(({ id, enabled }) => !enabled && !wanted.some((each) => each.id === id)))
  }
  return chooseAll(wanted, true, scope, setup)
}

/** Without a reference, every plugin that is on. */
export async function disablePlugin(
  reference: string | undefined,
  scope: InstallScope | undefined,
  setup: Setup,
): Promise<Choice[]> {
  const plugins =
    reference === undefined
      ? installedPlugins(setup).filter(({ enabled }) => enabled)
      : [findInstalled(reference, setup)]
  checkNotNeeded(plugins, setup)
  for (const { id } of plugins) checkChoiceAllowed(id, false, setup)
  return chooseAll(plugins, false, scope, setup)
}

export function checkNotNeeded(leaving: readonly InstalledPlugin[], setup: Setup): void {
  const isLeaving = ({ id }: { id: string }): boolean => leaving.some((plugin) => plugin.id === id)
  for (const plugin of installedPlugins(setup)) {
    const needed =
      plugin.enabled && !isLeaving(plugin) && dependenciesOf(plugin.id, plugin.layout?.about).find(isLeaving)
    if (needed) throw new UserError(`${plugin.id} needs ${needed.id}. Disable or uninstall ${plugin.id} first.`)
  }
}

/** What one scope's settings file says about the plugin. */
export function choiceAt(id: string, scope: InstallScope, { places }: Setup): unknown {
  return objectAt(readJsonPart(settingsFile(places, scope), [])?.value, 'enabledPlugins')[id]
}

async function chooseAll(
  plugins: readonly InstalledPlugin[],
  isOn: boolean,
  given: InstallScope | undefined,
  setup: Setup,
): Promise<Choice[]> {
  const choices: Choice[] = []
  for (const { id } of plugins) {
    const deciding = INSTALL_SCOPES.findLast((scope) => choiceAt(id, scope, setup) !== undefined)
    const scope = given ?? deciding ?? 'user'
    await saveSetting(setup.places, scope, ['enabledPlugins', id], isOn)
    const isNarrower = deciding && INSTALL_SCOPES.indexOf(deciding) > INSTALL_SCOPES.indexOf(scope)
    choices.push({
      id,
      scope,
      overriddenBy: isNarrower && choiceAt(id, deciding, setup) !== isOn ? deciding : undefined,
    })
  }
  return choices
}
