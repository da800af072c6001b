import type { Command } from 'commander'
import { UserError } from '../../../base/errors.ts'
import { type Choice, disablePlugin, enablePlugin } from '../../../extensions/plugins/choices.ts'
import { configurePlugin } from '../../../extensions/plugins/configure.ts'
import { type Approve, installPlugin, type Outcome, updatePlugin } from '../../../extensions/plugins/install.ts'
import { installedPlugins } from '../../../extensions/plugins/installed.ts'
import { howToShare } from '../../../extensions/plugins/marketplaces.ts'
import { previewText } from '../../../extensions/plugins/preview.ts'
import { prunePlugins, uninstallPlugin } from '../../../extensions/plugins/uninstall.ts'
import { INSTALL_SCOPES, type InstallScope, splitId } from '../../../setup/plugins/state.ts'
import { ask, say } from '../../console.ts'
import { currentSetup, forEachOf, scopeOption, withContext } from './common.ts'

interface Flags {
  scope?: InstallScope
  yes?: boolean
  config?: string[]
  keepData?: boolean
  all?: boolean
  prune?: boolean
  dryRun?: boolean
}

const YES = ['-y, --yes', 'ask nothing'] as const
const DECIDING_SCOPE = 'the settings file to change (default: the one that decides now)'

export function addChangeCommands(program: Command): void {
  program
    .command('install <plugin>')
    .alias('i')
    .description('show what a plugin runs and costs, then install it; name it as NAME or NAME@MARKETPLACE')
    .addOption(scopeOption('the settings file that turns it on (default: user)'))
    .option('--config <key=value>', 'set an option; repeatable', (value, all: string[] = []) => [...all, value])
    .option(...YES)
    .action(install)
  program
    .command('update [plugin]')
    .description('fetch the current files of one plugin, or of all')
    .addOption(scopeOption('only the install at this scope', [...INSTALL_SCOPES, 'managed']))
    .option(...YES)
    .action(update)
  program
    .command('uninstall <plugin>')
    .aliases(['remove', 'rm'])
    .description('remove a plugin, with its options and data')
    .addOption(scopeOption('only the install at this scope'))
    .option('--keep-data', 'keep its options and data')
    .option('--prune', 'also remove the dependencies that nothing else needs')
    .option(...YES)
    .action(uninstall)
  program
    .command('prune')
    .alias('autoremove')
    .description('remove the dependencies that nothing needs any more')
    .addOption(scopeOption('the scope to clear (default: user)'))
    .option('--dry-run', 'only name them')
    .option(...YES)
    .action(prune)
  program
    .command('enable <plugin>')
    .description('turn a plugin on')
    .addOption(scopeOption(DECIDING_SCOPE))
    .action(async (plugin: string, { scope }: Flags) =>
      sayChoices('Enabled', await enablePlugin(plugin, scope, await currentSetup())),
    )
  program
    .command('disable [plugin]')
    .description('turn a plugin off')
    .addOption(scopeOption(DECIDING_SCOPE))
    .option('-a, --all', 'every plugin')
    .action(disable)
  program
    .command('configure <plugin> <key=value...>')
    .description("set a plugin's options")
    .action(async (plugin: string, values: string[]) =>
      say(`Saved the options of ${await configurePlugin(plugin, values, await currentSetup())}.`),
    )
}

async function install(plugin: string, { scope = 'user', config, yes }: Flags): Promise<void> {
  const request = { scope, options: config, approve: approval('Install?', yes) }
  const outcome = await withContext(yes, (context) => installPlugin(plugin, request, context))
  sayOutcome(outcome)
  const advice = scope === 'project' && howToShare(splitId(outcome.id).marketplace ?? '', await currentSetup())
  if (advice) say(advice)
}

function update(plugin: string | undefined, { scope, yes }: Flags): Promise<void> {
  return withContext(yes, (context) => {
    const copied = installedPlugins(context.setup).filter(({ installs }) =>
      installs.some((record) => !scope || record.scope === scope),
    )
    const names = plugin === undefined ? copied.map(({ id }) => id) : [plugin]
    if (names.length === 0) say('No plugin is installed.')
    const request = { scope, approve: approval('Update?', yes), refreshed: new Map() }
    return forEachOf(names, async (name) => sayOutcome(await updatePlugin(name, request, context)), context.signal)
  })
}

async function uninstall(plugin: string, flags: Flags): Promise<void> {
  const { id, scope } = await uninstallPlugin(plugin, flags, await currentSetup())
  say(`Uninstalled ${id} from ${scope} scope.`)
  if (flags.prune) await prune({ scope })
}

async function prune(flags: Flags): Promise<void> {
  const ids = await prunePlugins(flags, await currentSetup())
  say(
    ids.length > 0 ? `${flags.dryRun ? 'Would remove' : 'Removed'} ${ids.join(', ')}.` : 'No dependency is left over.',
  )
}

async function disable(plugin: string | undefined, { scope, all = false }: Flags): Promise<void> {
  if (all === (plugin !== undefined)) throw new UserError('Name one plugin, or pass --all.')
  sayChoices('Disabled', await disablePlugin(plugin, scope, await currentSetup()))
}

/** In a script, the command itself is the consent. */
function approval(question: string, yes: boolean | undefined): Approve {
  return async (previews) => {
    say(previews.map(previewText).join('\n'))
    return yes || ((await ask(question)) ?? true)
  }
}

function sayOutcome({ id, version, result }: Outcome): void {
  if (result === 'declined') throw new UserError('Nothing was changed.')
  say(`${id} ${version} is ${result}.`)
}

function sayChoices(verb: string, choices: readonly Choice[]): void {
  for (const { id, scope, overriddenBy } of choices)
    say(
      `${verb} ${id} in ${scope} settings.${overriddenBy ? ` In this project, ${overriddenBy} settings override that.` : ''}`,
    )
}
