// `/plugin`: Discover and Installed as menus, and the forms that READMEs tell people to type.
import { UserError } from '../../../base/errors.ts'
import { reloadSetup } from '../../../engine/session/reload.ts'
import { installedPlugins } from '../../../extensions/plugins/installed.ts'
import { marketplaceNames } from '../../../extensions/plugins/marketplaces.ts'
import { availablePlugins } from '../../../extensions/plugins/offers.ts'
import { choose } from '../dialogs/menu.ts'
import { askText } from '../dialogs/text-field.ts'
import { dotted } from '../layout.ts'
import type { Chat } from '../ui.ts'
import { ACTIONS, withContext } from './plugin-actions.ts'

type Request = [action: string, subject: string]

export async function run(chat: Chat, args: string): Promise<string | undefined> {
  const request = args ? parse(args) : await browse(chat)
  if (!request) return undefined
  const [name, subject] = request
  const action = ACTIONS.get(name)
  if (!action || !subject)
    throw new UserError(`Write /plugin alone, or with one of these and a name: ${[...ACTIONS.keys()].join(', ')}.`)
  const outcome = await withContext(chat, `${name} ${subject}`, (context) => action(subject, context, chat.dialogs))
  await reloadSetup(chat.session.runtime)
  return outcome
}

function parse(args: string): Request {
  const [, name = '', subject = ''] = /^((?:marketplace )?\S+) ?(.*)$/.exec(args.replace(/\s+/g, ' ')) ?? []
  return [name, subject]
}

async function browse(chat: Chat): Promise<Request | undefined> {
  const { setup } = chat.session.runtime
  const choices = [
    { label: 'Discover', detail: marketplaceNames(setup).join(', '), value: discover },
    { label: 'Installed', detail: String(installedPlugins(setup).length), value: manage },
    { label: 'Add a marketplace', value: askForMarketplace },
  ]
  const section = await choose(chat.dialogs, { title: 'Plugins', choices, escape: 'close' })
  return section && ((await section(chat)) ?? browse(chat))
}

async function discover(chat: Chat): Promise<Request | undefined> {
  const { setup } = chat.session.runtime
  if (marketplaceNames(setup).length === 0) return askForMarketplace(chat)
  const installed = new Set(installedPlugins(setup).map(({ id }) => id))
  const choices = (await withContext(chat, 'Reading the marketplaces…', availablePlugins))
    .filter(({ id }) => !installed.has(id))
    .map(({ id, description }) => ({ label: id, detail: description, value: id }))
  const id = await choose(chat.dialogs, { title: 'Discover plugins', choices, isSearchable: true, escape: 'back' })
  return id ? ['install', id] : undefined
}

async function manage({ session, dialogs }: Chat): Promise<Request | undefined> {
  const choices = installedPlugins(session.runtime.setup).map((plugin) => ({
    label: plugin.id,
    detail: dotted(plugin.enabled ? 'enabled' : 'disabled', plugin.version, plugin.problems[0]?.message),
    value: plugin,
  }))
  const plugin = await choose(dialogs, { title: 'Installed plugins', choices, isSearchable: true, escape: 'back' })
  if (!plugin) return undefined
  const actions = ['details', plugin.enabled ? 'disable' : 'enable', 'update', 'uninstall']
  const action = await choose(dialogs, {
    title: plugin.id,
    choices: actions.map((value) => ({ label: value, value })),
    escape: 'back',
  })
  return action ? [action, plugin.id] : undefined
}

async function askForMarketplace({ dialogs }: Chat): Promise<Request | undefined> {
  const source = await askText(dialogs, {
    title: 'Add a marketplace',
    placeholder: 'owner/repo, a git address or a folder',
  })
  return source ? ['marketplace add', source] : undefined
}
