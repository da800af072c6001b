import type { Command } from 'commander'
import { UserError } from '../../../base/errors.ts'
import { count } from '../../../base/text.ts'
import { withoutSecrets } from '../../../extensions/plugins/context.ts'
import {
  addMarketplace,
  knownMarketplaces,
  type Marketplace,
  marketplaceNames,
  refreshMarketplace,
} from '../../../extensions/plugins/marketplaces.ts'
import { describeSource, parseMarketplaceSource } from '../../../extensions/plugins/sources/marketplace.ts'
import { removeMarketplace } from '../../../extensions/plugins/uninstall.ts'
import { type InstallScope, objectAt } from '../../../setup/plugins/state.ts'
import { say, sayJson } from '../../console.ts'
import { currentSetup, forEachOf, scopeOption, withContext } from './common.ts'

interface Flags {
  scope?: InstallScope
  sparse?: string[]
  json?: boolean
}

export function addMarketplaceCommands(program: Command): void {
  program
    .command('add <source>')
    .description('add a folder, owner/repo[@ref], a git URL[#ref], or the URL of a marketplace.json')
    .addOption(scopeOption('the settings file that declares it (default: user)'))
    .option('--sparse <folders...>', 'check out only these folders of a git repository')
    .action(add)
  program.command('list').description('list marketplaces').option('--json', 'print JSON').action(list)
  program.command('update [name]').description('fetch one catalog again, or all').action(update)
  program
    .command('remove <name>')
    .alias('rm')
    .description('remove a marketplace and uninstall its plugins')
    .addOption(scopeOption('only from this settings file'))
    .action(remove)
}

function add(text: string, { scope = 'user', sparse }: Flags): Promise<void> {
  return withContext(false, async (context) => {
    const source = parseMarketplaceSource(text, context.setup.places)
    if (source.source === 'git' || source.source === 'github') source.sparsePaths = sparse
    else if (sparse) throw new UserError('--sparse works only with a git repository.')
    say(`Added ${summary(await addMarketplace(source, scope, context))}.`)
  })
}

async function list({ json }: Flags): Promise<void> {
  const known = [...knownMarketplaces(await currentSetup())]
  if (json) {
    const rows = known.map(([name, { source, installLocation }]) => {
      const { repo, url, ref, path } = objectAt(source)
      return { name, source: source.source, repo, url: url && withoutSecrets(String(url)), ref, path, installLocation }
    })
    return sayJson(rows)
  }
  if (known.length === 0) say('No marketplace is added.')
  for (const [name, { source }] of known) say(`${name}  ${source.source}  ${describeSource(source)}`)
}

function update(name: string | undefined): Promise<void> {
  return withContext(false, (context) => {
    const refresh = async (each: string): Promise<void> =>
      say(`Updated ${summary(await refreshMarketplace(each, context))}.`)
    return forEachOf(name === undefined ? marketplaceNames(context.setup) : [name], refresh, context.signal)
  })
}

async function remove(name: string, { scope }: Flags): Promise<void> {
  for (const id of await removeMarketplace(name, scope, await currentSetup())) say(`Uninstalled ${id}.`)
  say(`Removed the marketplace ${name}${scope ? ` from ${scope} settings` : ''}.`)
}

function summary({ name, catalog }: Marketplace): string {
  return `the marketplace ${name}, with ${count(catalog.part.value.plugins.length, 'plugin')}`
}
