// Each provider gets its own key and no other's.
import { join } from 'node:path'
import { firstSet } from '../base/env.ts'
import type { Infer } from '../base/schema.ts'
import { ModelError } from './failures.ts'
import { HELPER, type HelperKey, runKeyHelper } from './key-helper.ts'
import { readOwnFile, writeOwnFile } from './own-files.ts'
import type { Provider } from './providers.ts'
import type { Models, ModelsOptions } from './types.ts'

/** A shorter key is a placeholder such as "none", which may well occur in ordinary words. */
const SHORTEST_SECRET = 12

const SAVED_KEYS = {
  type: 'object',
  additionalProperties: {
    type: 'object',
    required: ['baseUrl', 'key'],
    properties: { baseUrl: { type: 'string' }, key: { type: 'string' } },
  },
} as const

const GETTING_STARTED = `No model is set up yet. For Claude, set ANTHROPIC_API_KEY (keys are at https://platform.claude.com).
For another provider, set its key and name a model, as in --model openai/<id> or ollama/<id>; \`reins models\` lists them.
With no account, download an open model and run it here: reins models install && reins --model local/default -p hello`

export class Keys {
  private helperKey?: HelperKey

  constructor(
    private readonly provider: Provider,
    private readonly options: ModelsOptions,
  ) {}

  /** A variable's name, `apiKeyHelper`, the file of saved keys, or nothing. */
  get source(): string | undefined {
    return this.find()[0]?.name
  }

  async save(key: string): Promise<void> {
    const { name, baseUrl } = this.provider
    await writeOwnFile(this.file, name, { baseUrl, key: key.trim() })
  }

  status(): ReturnType<Models['credentials']> {
    const { name, keyOptional, keyVariables, headers = {} } = this.provider
    const needsNone = keyOptional || !keyVariables || headers.authorization || headers['x-api-key']
    if (this.source || needsNone) return { ok: true, source: this.source ?? 'none' }
    return { ok: false, help: name === 'anthropic' ? GETTING_STARTED : `Set ${keyVariables.at(-1)} to use ${name}.` }
  }

  /** A gateway may want a token and a key, so each header takes the first source that can fill it. */
  async headers(signal?: AbortSignal): Promise<Record<string, string>> {
    const status = this.status()
    if (!status.ok) throw new ModelError('authentication_failed', status.help)
    const headers: Record<string, string> = {}
    for (const { name, value } of this.find()) {
      const unfilled = this.headerNames(name).filter((header) => !headers[header])
      if (unfilled.length === 0) continue
      // Beside a key from elsewhere, a helper that fails is no reason to stop.
      const key =
        value ?? (await this.runHelper(signal).catch((error) => (name === this.source ? Promise.reject(error) : '')))
      if (!key) continue
      if (/[^ -~]/.test(key)) {
        throw new ModelError('authentication_failed', `${name} must give the key alone, as one line of plain text.`)
      }
      for (const header of unfilled) headers[header] = header === 'authorization' ? `Bearer ${key}` : key
    }
    return headers
  }

  /** Some servers quote the key that they reject. */
  redact(text: string): string {
    const keys = this.find().map(({ value }) => value ?? this.helperKey?.value ?? '')
    return keys.reduce((said, key) => (key.length < SHORTEST_SECRET ? said : said.replaceAll(key, '[key]')), text)
  }

  /** True when asking again may give another key. */
  forget(): boolean {
    const hadKey = this.helperKey !== undefined
    this.helperKey = undefined
    return hadKey
  }

  private get file(): string {
    return join(this.options.reinsDir, 'keys.json')
  }

  private headerNames(source: string): string[] {
    const { api } = this.provider
    if (source === HELPER) return ['authorization', 'x-api-key']
    if (api === 'gemini') return ['x-goog-api-key']
    return [api === 'anthropic' && !/^\w*TOKEN/.test(source) ? 'x-api-key' : 'authorization']
  }

  /** The helper has no `value` until it is run. */
  private find(): { name: string; value?: string }[] {
    const { name, baseUrl, keyVariables = [] } = this.provider
    const variables = keyVariables.flatMap((variable) => firstSet(this.options.env, [variable]) ?? [])
    if (name === 'anthropic' && this.options.apiKeyHelper) return [...variables, { name: HELPER }]
    if (variables.length > 0) return variables
    // A saved key goes only to the address that it was saved for.
    const saved = readOwnFile<Infer<typeof SAVED_KEYS>>(this.file, SAVED_KEYS)?.[name]
    return saved?.baseUrl === baseUrl ? [{ name: this.file, value: saved.key }] : []
  }

  private async runHelper(signal?: AbortSignal): Promise<string> {
    if (!this.helperKey || Date.now() >= this.helperKey.expires)
      this.helperKey = await runKeyHelper(this.options, signal)
    return this.helperKey.value
  }
}
