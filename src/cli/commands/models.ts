import { UserError } from '../../base/errors.ts'
import { count, printable } from '../../base/text.ts'
import { type Listing, listModels, type ProviderListing } from '../../models/listing.ts'
import { createModels } from '../../models/models.ts'
import type { ModelsOptions } from '../../models/types.ts'
import { loadSetup } from '../../setup/load.ts'
import { say, sayJson } from '../console.ts'
import { subcommand } from '../subcommand.ts'

/** Of each provider, unless one is asked for by name. */
const MODELS_SHOWN = 6
const BAR_WIDTH = 24

export async function run(args: string[]): Promise<number> {
  const command = subcommand('models', 'List the providers and models that can be used from here.')
    .argument('[provider]', 'list all the models of this provider')
    .option('--json', 'print JSON')
    .action(list)
  command
    .command('install')
    .description('Install what a local/… model needs, without asking.')
    .argument('[model]', 'local/default, local/<Hugging Face name> or local/<file>', 'local/default')
    .action(install)
  await command.parseAsync(args, { from: 'user' })
  return 0
}

async function modelsOptions(): Promise<ModelsOptions> {
  const { env, places, settings } = await loadSetup({ cwd: process.cwd(), env: process.env })
  const model = env.ANTHROPIC_MODEL || settings.model
  return { env, cwd: places.launchDir, reinsDir: places.reinsDir, model, apiKeyHelper: settings.apiKeyHelper }
}

async function list(only: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const listing = await listModels(await modelsOptions(), only?.toLowerCase())
  if (listing.providers.length === 0)
    throw new UserError(`There is no provider "${only}". \`reins models\` lists them.`)
  const lines = [...(only ? [] : header(listing)), ...listing.providers.flatMap((provider) => rows(provider, !only))]
  if (json) sayJson(listing)
  else say(lines.join('\n'))
}

function header({ main, aliases }: Listing): string[] {
  return [
    ...Object.entries({ 'main model': main, ...aliases }).map(([alias, name]) => `${alias.padEnd(11)} ${name}`),
    '',
  ]
}

function rows({ name, status, models }: ProviderListing, brief: boolean): string[] {
  const shown = brief ? models.slice(0, MODELS_SHOWN) : models
  const width = Math.max(0, ...shown.map((model) => model.name.length))
  const lines = shown.map(({ name, contextWindow, price }) => {
    const window = contextWindow ? `${Math.round(contextWindow / 1000)}k window` : ''
    const cost = price ? `$${price.input} in, $${price.output} out per million tokens` : 'price unknown'
    return `  ${name.padEnd(width)}  ${window.padStart(12)}  ${cost}`
  })
  const rest = models.length - shown.length
  return [
    `${name}: ${status}`,
    ...lines,
    ...(rest > 0 ? [`  … and ${count(rest, 'other')}: reins models ${name}`] : []),
  ]
}

async function install(model: string): Promise<void> {
  if (!model.startsWith('local/')) throw new UserError(`Only local/… models are installed, and "${model}" is not one.`)
  const options = { ...(await modelsOptions()), model, confirm: async () => true, onDownload: progressBar() }
  const { name, contextWindow } = await createModels(options).main()
  say(`${name} is ready, with a window of ${contextWindow} tokens. Use it with --model ${name}.`)
}

/** Without a terminal there is no bar, only a line for each thing that is fetched. */
function progressBar(): ModelsOptions['onDownload'] {
  let current: string | undefined
  return ({ label, doneBytes, totalBytes }) => {
    if (label !== current) process.stderr.write(`Fetching ${printable(label)}…\n`)
    current = label
    if (!process.stderr.isTTY || totalBytes === 0) return
    const bar = '█'.repeat(Math.round((BAR_WIDTH * doneBytes) / totalBytes)).padEnd(BAR_WIDTH, '░')
    const [done, total] = [doneBytes, totalBytes].map((bytes) => Math.round(bytes / 1e6))
    process.stderr.write(`\r${bar} ${done} of ${total} MB${doneBytes === totalBytes ? '\n' : ''}`)
  }
}
