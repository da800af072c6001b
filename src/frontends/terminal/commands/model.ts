import { unlessAborted } from '../../../base/async.ts'
import { type Listing, listModels } from '../../../models/listing.ts'
import { type Choice, choose } from '../dialogs/menu.ts'
import { askText } from '../dialogs/text-field.ts'
import { whileWorking } from '../dialogs/working.ts'
import { shortNumber } from '../format.ts'
import { dotted } from '../layout.ts'
import type { Chat } from '../ui.ts'

export async function run(chat: Chat, typed: string): Promise<string | undefined> {
  const name = typed || (await pickModel(chat))
  return name && ((await switchModel(chat, name)) ?? `${name} takes over once it is ready.`)
}

/** Resolves to what the user is told, or to nothing if they stop waiting. A local model may have to be fetched first. */
export async function switchModel({ session, dialogs }: Chat, name: string): Promise<string | undefined> {
  const switched = async (): Promise<string> => {
    await session.setModel(name)
    const { model } = session.status()
    const credentials = session.runtime.models.credentials(model)
    return `Model: ${model.name}${credentials.ok ? '' : '\nIt has no key yet. /login sets one.'}`
  }
  return whileWorking(dialogs, `Switching to ${name}…`, (signal) => unlessAborted(switched(), signal))
}

/** Of one provider, or of all that are set up. */
export async function pickModel({ session, dialogs }: Chat, provider?: string): Promise<string | undefined> {
  const { env, places, settings } = session.runtime.setup
  const current = session.status().model.name
  const options = {
    env,
    cwd: places.launchDir,
    reinsDir: places.reinsDir,
    model: current,
    apiKeyHelper: settings.apiKeyHelper,
  }
  const listing = await whileWorking(dialogs, 'Looking for models…', () => listModels(options, provider))
  const choices = [
    ...choicesIn(listing),
    { label: 'Another…', detail: provider && listing.providers[0]?.status, value: '' },
  ]
  const selected = choices.findIndex(({ value }) => value === current)
  const chosen = await choose(dialogs, { title: 'Choose a model', choices, selected, isSearchable: true })
  if (chosen !== '') return chosen
  const typed = await askText(dialogs, {
    title: 'Name a model',
    placeholder: provider ? 'its id' : 'provider/model, as in ollama/qwen3',
  })
  return typed && provider && !typed.startsWith(`${provider}/`) ? `${provider}/${typed}` : typed
}

/** Those that have an alias are the ones most people want, so they come first. */
function choicesIn({ providers, aliases }: Listing): Choice<string>[] {
  const aliasOf = (name: string): string | undefined => Object.keys(aliases).find((alias) => aliases[alias] === name)
  return providers
    .flatMap(({ models }) => models)
    .sort((a, b) => Number(!aliasOf(a.name)) - Number(!aliasOf(b.name)))
    .map(({ name, contextWindow, price }) => ({
      label: name,
      detail: dotted(
        contextWindow !== undefined && `${shortNumber(contextWindow)} window`,
        price && (price.input + price.output > 0 ? `$${price.input} in, $${price.output} out` : 'free'),
      ),
      value: name,
    }))
}
