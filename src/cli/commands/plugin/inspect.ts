import type { Command } from 'commander'
import { UserError } from '../../../base/errors.ts'
import { absolutePath } from '../../../base/paths.ts'
import { clip, count } from '../../../base/text.ts'
import { filesOf, isError, type PluginContext } from '../../../extensions/plugins/context.ts'
import { pluginDetails } from '../../../extensions/plugins/install.ts'
import { type InstalledPlugin, installedPlugins } from '../../../extensions/plugins/installed.ts'
import { type AvailablePlugin, availablePlugins } from '../../../extensions/plugins/offers.ts'
import { previewText } from '../../../extensions/plugins/preview.ts'
import { validate } from '../../../extensions/plugins/validate.ts'
import { findPlaces } from '../../../setup/places.ts'
import { splitId } from '../../../setup/plugins/state.ts'
import { formatProblem } from '../../../setup/problems.ts'
import { say, sayJson } from '../../console.ts'
import { withContext } from './common.ts'

interface Flags {
  json?: boolean
  available?: boolean
  strict?: boolean
}

const JSON_FLAG = ['--json', 'print JSON'] as const
const DESCRIPTION_WIDTH = 100

export function addInspectCommands(program: Command): void {
  program
    .command('list')
    .description('list installed plugins')
    .option('--available', 'also list what the marketplaces offer')
    .option(...JSON_FLAG)
    .action((flags: Flags) => withContext(false, (context) => list(flags, context)))
  program
    .command('details <plugin>')
    .description('show what a plugin adds, runs and costs, installed or not')
    .option(...JSON_FLAG)
    .action(async (plugin: string, { json }: Flags) => {
      const preview = await withContext(false, (context) => pluginDetails(plugin, context))
      json ? sayJson(preview) : say(previewText(preview))
    })
  program
    .command('validate <path>')
    .description('check a plugin or a marketplace')
    .option('--strict', 'fail on warnings too')
    .option(...JSON_FLAG)
    .action(check)
}

async function list({ json, available }: Flags, context: PluginContext): Promise<void> {
  const plugins = installedPlugins(context.setup)
  const offered = available
    ? (await availablePlugins(context)).filter(({ id }) => !plugins.some((each) => each.id === id))
    : []
  if (json)
    return sayJson(
      available ? { installed: plugins.flatMap(rows), available: offered.map(offerRow) } : plugins.flatMap(rows),
    )

  const width = Math.max(0, ...[...plugins, ...offered].map(({ id }) => id.length))
  if (plugins.length === 0) say('No plugin is installed.')
  for (const { id, version, enabled, installs, problems } of plugins) {
    const scopes = installs.map(({ scope }) => scope).join(', ') || 'in place'
    say(`${id.padEnd(width)}  ${enabled ? 'enabled ' : 'disabled'}  ${version} (${scopes})`)
    for (const problem of problems.filter(isError)) say(`  ${formatProblem(problem)}`)
  }
  const { installs } = filesOf(context.setup)
  for (const problem of context.setup.problems) if (problem.file === installs) say(formatProblem(problem))
  if (available) say(`\n${count(offered.length, 'plugin')} available:`)
  for (const { id, description = '' } of offered)
    say(`${id.padEnd(width)}  ${clip(description.replace(/\s+/g, ' '), DESCRIPTION_WIDTH)}`)
}

/** One for each install, with the field names that Claude Code prints. */
function rows({ id, version, enabled, root, installs, problems }: InstalledPlugin): object[] {
  const errors = problems.filter(isError).map(formatProblem)
  const records = installs.map(({ entryDeclarations: _, contentDigest: __, ...record }) => record)
  return (records.length > 0 ? records : [{ installPath: root }]).map((record) => ({
    id,
    version,
    enabled,
    ...record,
    ...(errors.length > 0 && { errors }),
  }))
}

function offerRow(offer: AvailablePlugin): object {
  const { name, marketplace } = splitId(offer.id)
  return { ...offer, pluginId: offer.id, name, marketplaceName: marketplace }
}

function check(given: string, { json, strict }: Flags): void {
  const places = findPlaces(process.cwd(), process.env)
  const target = absolutePath(given, places.launchDir, places.home)
  const problems = validate(target, { places, env: process.env })
  const errors = problems.filter(isError).length
  const warnings = problems.filter(({ severity }) => severity === 'warning').length
  const success = errors === 0 && !(strict && warnings > 0)
  const tally = `${count(errors, 'error')}, ${count(warnings, 'warning')}`
  if (json) sayJson({ success, target, problems })
  else for (const problem of problems) say(`${problem.severity}: ${formatProblem(problem)}`)
  if (!success) throw new UserError(`Validation failed: ${tally}.`)
  if (!json) say(`Validation passed: ${tally}.`)
}
