// The package as a user installs it, and the programs in examples/ run against that.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { afterAll, beforeAll } from 'vitest'
import { bash, call, expect, hook, read, say, test, write } from '../support/index.ts'
import { execIn, hasOfficialSdks, PYTHON, ROOT } from './support.ts'

const app = mkdtempSync(join(tmpdir(), 'reins-app-'))
const installed = join(app, 'node_modules/reins')
const example = (name: string): [string, string] => [process.execPath, join(app, name)]

beforeAll(() => {
  // Packed from a copy without scripts, or `prepare` would rebuild dist/ under the other tests.
  const source = join(app, 'source')
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  cpSync(join(ROOT, 'dist'), join(source, 'dist'), { recursive: true })
  writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }))
  const tarball = execFileSync('npm', ['pack', '--silent', '--offline'], { cwd: source, encoding: 'utf8' }).trim()
  for (const folder of ['reins', '@types', '.bin']) mkdirSync(join(app, 'node_modules', folder), { recursive: true })
  execFileSync('tar', ['-xzf', join(source, tarball), '--strip-components=1', '-C', installed])
  for (const name of ['zod', '@types/node', '@vscode'])
    symlinkSync(join(ROOT, 'node_modules', name), join(app, 'node_modules', name))
  symlinkSync(join(installed, manifest.bin.reins), join(app, 'node_modules/.bin/reins'))
  cpSync(join(ROOT, 'examples'), app, { recursive: true })
})
afterAll(() => rmSync(app, { recursive: true }))

const TYPED_PROGRAM = `
  import { createSdkMcpServer, type HookCallback, type Options, query, type SDKMessage, tool } from 'reins'
  import * as z from 'zod'

  const anyEvent: HookCallback = async (input) => (input.hook_event_name === 'PreToolUse' ? { reason: input.tool_name } : {})
  const shape = tool('a', '', { n: z.number() }, ({ n }) => ({ content: [{ type: 'text', text: n.toFixed() }] }))
  const whole = tool('b', '', z.object({ s: z.string() }), async ({ s }) => ({ content: [{ type: 'text', text: s }] }))
  const options: Options = {
    mcpServers: { own: createSdkMcpServer({ name: 'own', tools: [shape, whole] }), other: { command: 'x' } },
    hooks: { PreToolUse: [{ hooks: [anyEvent, ({ tool_name }) => ({ reason: tool_name })] }] },
    canUseTool: async (_, updatedInput) => ({ behavior: 'allow', updatedInput }),
    // @ts-expect-error
    permissionMode: 'always',
  }
  export async function run(): Promise<SDKMessage | string | undefined> {
    for await (const message of query({ prompt: 'go', options })) {
      if (message.type === 'system' && message.subtype === 'init') return message.session_id
      if (message.type === 'result' && message.subtype === 'success') return message.result
      if (message.type === 'stream_event' && message.event.type === 'content_block_delta') return message.event.delta.type
      // @ts-expect-error
      message.result
    }
  }`

test('its types hold for ESM, CommonJS and the examples', async ({ world }) => {
  for (const name of ['typed.mts', 'typed.cts']) writeFileSync(join(app, name), TYPED_PROGRAM)
  const compilerOptions = {
    strict: true,
    noEmit: true,
    checkJs: true,
    module: 'node16',
    target: 'es2022',
    types: ['node'],
  }
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['*'] }))
  const { stdout, code } = await execIn(world, [
    process.execPath,
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    '-p',
    app,
  ])
  expect([stdout, code]).toEqual(['', 0])
})

test('it carries the licences of what it bundles, and of nothing else', () => {
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')
  expect(notices).toMention(
    '\ncommander ',
    '\n@anthropic-ai/sandbox-runtime ',
    'apply-seccomp',
    'Permission is hereby granted',
  )
  expect(notices).not.toMention('\nvitest ', '\nfast-check ')
})

test('the typo linter', async ({ world }) => {
  world.files({ 'notes.txt': 'UNRELATED' })
  const model = await world.serve([
    call('StructuredOutput', { typos: [{ file: 'a.md', line: 3, wrong: 'teh', right: 'the' }] }),
  ])
  const exit = await execIn(world, example('typo-linter.mjs'), { env: model.env, stdin: '+see teh @notes.txt\n' })
  expect([exit.stdout, exit.code]).toEqual(['a.md:3: "teh" should be "the"\n', 1])
  expect(model.requests[0]?.tools).toEqual(['StructuredOutput'])
  expect(model.first).not.toMention('UNRELATED')
})

test('structured extraction', async ({ world }) => {
  world.files({ 'app.js': "app.get('/health')" })
  const routes = [{ method: 'GET', path: '/health', file: 'app.js' }]
  const model = await world.serve([call('Grep', { pattern: 'app.get' }), call('StructuredOutput', { routes })])
  const { stdout } = await execIn(world, example('extract.mjs'), { env: model.env })
  expect(JSON.parse(stdout)).toEqual(routes)
  expect(model.results[0]?.text).toMention('app.js')
})

test('a custom tool', async ({ world }) => {
  const model = await world.serve([call('mcp__warehouse__in_stock', { part: 'bolt' }), say('Twelve.')])
  const { stdout } = await execIn(world, example('custom-tool.mjs'), { env: model.env })
  expect([stdout, model.results[0]?.text]).toEqual(['Twelve.\n', '12 of "bolt"'])
})

test('the duplicate-code hook asks a second agent', async ({ world }) => {
  world.files({ 'queries/orders.js': 'function pendingOrders() {}' })
  world.settings(hook('PreToolUse', 'Write|Edit', example('duplicate-code-hook.mjs').join(' '), { onFailure: 'block' }))
  const verdicts = [
    read('queries/orders.js'),
    call('StructuredOutput', { existing: 'pendingOrders' }),
    call('StructuredOutput', {}),
  ]
  const script = [write('queries/again.js'), write('queries/fresh.js'), write('elsewhere.js')]
  const run = await world.run(script, { allow: 'Write', routes: { 'already do the same': verdicts } })
  expect(run.results[0]?.text).toMention('Use pendingOrders')
  expect(['queries/again.js', 'queries/fresh.js', 'elsewhere.js'].map(world.exists)).toEqual([false, true, true])
})

test.skipIf(!hasOfficialSdks)('the Python program', async ({ world }) => {
  world.home({ 'bin/pytest.sh': '#!/bin/sh\necho 1 passed\n' })
  symlinkSync('pytest.sh', world.homePath('bin/pytest'))
  const model = await world.serve([bash('pytest'), bash('git stash'), say('All pass.')])
  const PATH = [join(app, 'node_modules/.bin'), world.homePath('bin'), process.env.PATH].join(delimiter)
  const { stdout } = await execIn(world, [PYTHON, join(app, 'fix_tests.py')], { env: { ...model.env, PATH } })
  expect(stdout).toMatch(/^refused: Bash .*git stash.*\nAll pass\.\n$/)
  expect(model.results[0]?.text).toMention('1 passed')
})
