// Gets a newcomer to a working model. It opens by itself when the model in use has no key.
import { listProviders } from '../../../models/providers.ts'
import { choose } from '../dialogs/menu.ts'
import { askText } from '../dialogs/text-field.ts'
import { paragraph } from '../layout.ts'
import { dim } from '../style.ts'
import type { Chat } from '../ui.ts'
import { pickModel, switchModel } from './model.ts'

const SOURCES = [
  { provider: 'anthropic', label: 'Anthropic', keysAt: 'https://platform.claude.com' },
  { provider: 'openai', label: 'OpenAI', keysAt: 'https://platform.openai.com/api-keys' },
  { provider: 'gemini', label: 'Google Gemini', keysAt: 'https://aistudio.google.com/apikey' },
  { provider: 'openrouter', label: 'OpenRouter', keysAt: 'https://openrouter.ai/keys' },
  { provider: 'ollama', label: 'Ollama', detail: 'already running on this machine' },
  { provider: 'lmstudio', label: 'LM Studio', detail: 'already running on this machine' },
  { provider: 'local', label: 'No account', detail: 'download an open model and run it here' },
]

type Source = (typeof SOURCES)[number]

export async function run(chat: Chat): Promise<string> {
  const { session, dialogs } = chat
  const choices = SOURCES.map((source) => {
    const variable = variableFor(chat, source)
    return {
      label: source.label,
      detail: source.detail ?? (variable ? `uses ${variable}` : 'with an API key'),
      value: source,
    }
  })
  const source = await choose(dialogs, { title: 'Where should the model come from?', choices, escape: 'skip' })
  if (!source) return '/login sets up a model at any time. `reins models` lists more providers.'
  const name = (await obtainKey(chat, source)) && (await modelFrom(chat, source))
  if (!name) return run(chat)
  const outcome = await switchModel(chat, name)
  if (!outcome) return run(chat)
  await session.runtime.models.saveDefault(session.status().model)
  return `${outcome}\nIt is your default now. /model changes it for one session, and /login for good.`
}

function variableFor({ session }: Chat, { provider }: Source): string | undefined {
  const { env } = session.runtime.setup
  return listProviders(env)
    .get(provider)
    ?.keyVariables?.find((name) => env[name])
}

/** Resolves to whether there is one now, or none is needed. */
async function obtainKey(chat: Chat, source: Source): Promise<boolean> {
  if (!source.keysAt || variableFor(chat, source)) return true
  const about = `Keys are made at ${source.keysAt}\nYours is kept in a file that only you can read, and sent only to ${source.label}.`
  const key = await askText(chat.dialogs, {
    title: `Paste your ${source.label} key`,
    body: (width) => paragraph(about, width, dim),
    isSecret: true,
  })
  if (key) await chat.session.runtime.models.saveKey(source.provider, key)
  return Boolean(key)
}

async function modelFrom(chat: Chat, { provider }: Source): Promise<string | undefined> {
  return provider === 'local' ? 'local/default' : pickModel(chat, provider)
}
