import { statSync } from 'node:fs'
import { expect, type Json, test } from '../support/index.ts'
import { converse, modelsIn, startProvider } from './kit.ts'
import { everyProvider } from './providers.ts'

const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: '1' }

test.for([
  [{}, {}, undefined, 'haiku', ['claude-sonnet-5-6', 'claude-haiku-5-5']],
  [{ ANTHROPIC_MODEL: 'Opus' }, {}, undefined, 'inherit', ['claude-opus-5-6', 'claude-opus-5-6']],
  [{ ANTHROPIC_DEFAULT_HAIKU_MODEL: 'small' }, {}, 'opusplan', 'haiku', ['claude-sonnet-5-6', 'small']],
  [{}, {}, 'moonshotai/kimi', 'sonnet[1m]', ['anthropic/moonshotai/kimi', 'claude-sonnet-5-6[1m]']],
  [{ ANTHROPIC_DEFAULT_MODEL: 'opus' }, {}, undefined, 'default', ['claude-opus-5-6', 'claude-opus-5-6']],
  [{ ANTHROPIC_DEFAULT_MODEL: 'opus' }, { model: 'ollama/q' }, undefined, 'haiku', ['ollama/q', 'ollama/q']],
  [{}, {}, 'ollama/q', 'haiku', ['ollama/q', 'ollama/q']],
  [{ ANTHROPIC_DEFAULT_HAIKU_MODEL: 'claude-haiku-4-5' }, {}, 'ollama/q', 'haiku', ['ollama/q', 'ollama/q']],
  [{ ANTHROPIC_DEFAULT_HAIKU_MODEL: 'vllm/s' }, {}, 'ollama/q', 'haiku', ['ollama/q', 'vllm/s']],
  [{ ANTHROPIC_API_KEY: '' }, {}, 'ollama/q', 'claude-opus-4-6', ['ollama/q', 'ollama/q']],
  [{}, {}, 'ollama/q', 'anthropic/opus', ['ollama/q', 'claude-opus-5-6']],
  [{}, { model: 'ollama/q' }, 'sonnet', 'opus', ['ollama/q', 'ollama/q']],
  [{}, { aliases: { sonnet: 'vllm/a', fast: 'ollama/b' } }, undefined, 'fast', ['vllm/a', 'ollama/b']],
  [{}, { model: 'fast', aliases: { fast: 'ollama/b' } }, 'haiku', 'default', ['ollama/b', 'ollama/b']],
  [{}, { aliases: { sonnet: 'opus', opus: 'sonnet' } }, undefined, 'opus', ['claude-opus-5-6', 'claude-sonnet-5-6']],
  [
    BEDROCK,
    {},
    undefined,
    'claude-haiku-4-5-20251001',
    ['bedrock/global.anthropic.claude-sonnet-5-6', 'bedrock/global.anthropic.claude-haiku-4-5-20251001-v1:0'],
  ],
  [{}, {}, 'vertex/claude-opus-4-5-20251101', 'haiku', ['vertex/claude-opus-4-5@20251101', 'vertex/claude-haiku-5-5']],
] as Json[])(
  'with %j and %j, the main model %s and the name %s',
  async ([extra, settings, model, name, expected], { world }) => {
    const { env } = await everyProvider(world, extra)
    world.home({ '.reins/settings.json': settings })
    const models = modelsIn(world, env, { model })
    const main = await models.main()
    const other = await models.resolve(name, main)
    expect([main.name, other.name]).toEqual(expected)
    expect(await models.resolve(other.name, main)).toEqual(other)
  },
)

test.for([
  ['olama/q', {}, 'Did you mean "ollama"?'],
  ['nowhere/q', {}, 'unknown provider'],
  ['openai/', {}, 'names no model'],
  ['sonnet', { ANTHROPIC_BASE_URL: 'localhost:4000' }, 'ANTHROPIC_BASE_URL'],
  ['vertex/opus', {}, 'ANTHROPIC_VERTEX_PROJECT_ID'],
  ['local/missing.gguf', {}, 'no GGUF file'],
] as Json[])('%s with %j is refused', async ([model, env, message], { world }) => {
  await expect(modelsIn(world, env, { model }).main()).rejects.toThrow(message)
})

test.for([
  ['{\n  "model": "a"\n  "aliases": {}\n}', 'settings.json:3: This is not valid JSON'],
  ['{\n  "providers": {\n    "x": { "baseURL": "http://a" }\n  }\n}', 'settings.json:3: providers.x.baseURL'],
])('a faulty settings file is named with its line', ([source, message], { world }) => {
  world.home({ '.reins/settings.json': source })
  expect(() => modelsIn(world, {})).toThrow(message)
})

test('settings that cannot be reached are no settings, and ones that cannot be read are named', async ({ world }) => {
  world.home({ plain: '', '.reins/settings.json/inside': '' })
  expect((await modelsIn(world, {}, { reinsDir: world.homePath('plain/x') }).main()).name).toBe('claude-sonnet-5-6')
  expect(() => modelsIn(world, {})).toThrow('settings.json cannot be read')
})

test('settings with a byte order mark, CRLF, comments and trailing commas are read', async ({ world }) => {
  const own = '"models": { "m": { "contextWindow": 8000 } }'
  const source = `\uFEFF{\r\n// mine\r\n"model": "Lab/m",\r\n"providers": { "Lab": { "baseUrl": "http://127.0.0.1:1", "keyVariable": "LAB_KEY", ${own} } },\r\n}`
  world.home({ '.reins/settings.json': source })
  const models = modelsIn(world, {})
  const main = await models.main()
  expect(main).toEqual({ name: 'lab/m', provider: 'lab', id: 'm', contextWindow: 8000, maxOutputTokens: 2000 })
  expect(models.credentials(main)).toEqual({ ok: false, help: 'Set LAB_KEY to use lab.' })
  expect(models.secretVariables()).toEqual(expect.arrayContaining(['LAB_KEY', 'ANTHROPIC_API_KEY', 'GEMINI_API_KEY']))
})

test('a local model installs nothing without a yes', async ({ world }) => {
  const questions: string[] = []
  const confirm = async (question: string) => questions.push(question) < 0
  await expect(modelsIn(world, {}, { model: 'local/default', confirm }).main()).rejects.toThrow('reins models install')
  expect(questions).toEqual([expect.stringMatching(/install node-llama-cpp.*and download .*GGUF.*GB/)])
  expect(world.exists(world.homePath('.reins'))).toBe(false)
})

test('a saved key and default hold next time, are private, and go to no other address', async ({ world }) => {
  const [provider, elsewhere] = [await startProvider(world), await startProvider(world)]
  const first = modelsIn(world, { OPENAI_BASE_URL: provider.url }, { model: 'openai/m' })
  await first.saveKey('openai', 'pasted\n')
  await first.saveDefault(await first.main())
  for (const { url } of [provider, elsewhere]) await converse(modelsIn(world, { OPENAI_BASE_URL: url })).ask()
  expect(provider.requests).toMatchObject([{ headers: { authorization: 'Bearer pasted' }, body: { model: 'm' } }])
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
  expect(statSync(world.homePath('.reins/keys.json')).mode & 0o777).toBe(0o600)
})
