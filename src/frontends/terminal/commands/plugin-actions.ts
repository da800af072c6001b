// What `/plugin` can do to one plugin or marketplace. Nothing is installed before the user has seen what it runs.
import { type Choice, disablePlugin, enablePlugin } from '../../../extensions/plugins/choices.ts'
import type { PluginContext } from '../../../extensions/plugins/context.ts'
import {
  type Approve,
  installPlugin,
  type Outcome,
  pluginDetails,
  updatePlugin,
} from '../../../extensions/plugins/install.ts'
import { addMarketplace, refreshMarketplace } from '../../../extensions/plugins/marketplaces.ts'
import { previewText } from '../../../extensions/plugins/preview.ts'
import { parseMarketplaceSource } from '../../../extensions/plugins/sources/marketplace.ts'
import { removeMarketplace, uninstallPlugin } from '../../../extensions/plugins/uninstall.ts'
import type { Dialogs } from '../dialogs/dialogs.ts'
import { confirm } from '../dialogs/menu.ts'
import { whileWorking } from '../dialogs/working.ts'
import { paragraph, revealed } from '../layout.ts'
import type { Chat } from '../ui.ts'

type Action = (subject: string, context: PluginContext, dialogs: Dialogs) => Promise<string>

export const ACTIONS = new Map<string, Action>(
  Object.entries<Action>({
    install: async (id, context, dialogs) =>
      told(await installPlugin(id, { scope: 'user', approve: approval(dialogs, 'Install') }, context)),
    update: async (id, context, dialogs) =>
      told(await updatePlugin(id, { approve: approval(dialogs, 'Update') }, context)),
    uninstall: async (id, { setup }) => `Uninstalled ${await uninstallPlugin(id, {}, setup)}.`,
    enable: async (id, { setup }) => switched('Enabled', await enablePlugin(id, undefined, setup)),
    disable: async (id, { setup }) => switched('Disabled', await disablePlugin(id, undefined, setup)),
    details: async (id, context) => previewText(await pluginDetails(id, context)),
    'marketplace add': async (text, context) => {
      const { name } = await addMarketplace(parseMarketplaceSource(text, context.setup.places), 'user', context)
      return `Added the marketplace ${name}. Its plugins are under Discover in /plugin.`
    },
    'marketplace update': async (name, context) =>
      `Updated the marketplace ${(await refreshMarketplace(name, context)).name}.`,
    'marketplace remove': async (name, { setup }) =>
      `Removed ${[`the marketplace ${name}`, ...(await removeMarketplace(name, undefined, setup))].join(', ')}.`,
  }),
)

export function withContext<T>(
  { session, dialogs }: Chat,
  title: string,
  work: (context: PluginContext) => Promise<T>,
): Promise<T> {
  const approveCommand = (command: string): Promise<boolean> =>
    show(dialogs, 'Run this command to fetch the plugin?', command)
  return whileWorking(dialogs, title, (signal, progress) =>
    work({ setup: session.runtime.setup, signal, progress, approveCommand }),
  )
}

function approval(dialogs: Dialogs, verb: string): Approve {
  return (previews) => show(dialogs, `${verb} this plugin?`, previews.map(previewText).join('\n'))
}

function show(dialogs: Dialogs, title: string, text: string): Promise<boolean> {
  return confirm(dialogs, { title, body: (width) => paragraph(revealed(text), width) })
}

function told({ id, version, result }: Outcome): string {
  return result === 'declined' ? 'Nothing was changed.' : `${id} ${version} is ${result}.`
}

function switched(verb: string, choices: readonly Choice[]): string {
  return choices
    .map(
      ({ id, overriddenBy }) =>
        `${verb} ${id}${overriddenBy ? `, but ${overriddenBy} settings override that here` : ''}.`,
    )
    .join('\n')
}
