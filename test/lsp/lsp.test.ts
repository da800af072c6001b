import { fileURLToPath } from 'node:url'
import { bash, call, edit, expect, read, test, type World, write } from '../support/index.ts'
import { liveProcesses } from '../support/machine.ts'

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url))
const OPTIONS = { args: ['--plugin-dir', 'kit'], allow: 'Edit,Write,Bash' }

const TYPESCRIPT = {
  command: 'sh',
  args: ['-c', 'echo $$ >> starts; exec "$0" --stdio', here('../../node_modules/.bin/typescript-language-server')],
  extensionToLanguage: { '.ts': 'typescript' },
  initializationOptions: {
    disableAutomaticTypingAcquisition: true,
    tsserver: { path: here('../../node_modules/typescript-5/lib/tsserver.js') },
  },
}
const TOY = {
  command: process.execPath,
  args: [here('push-server.mjs')],
  extensionToLanguage: { '.toy': 'toy' },
  settings: { toy: { label: 'FOUND' } },
}
const PROJECT = {
  'tsconfig.json': { compilerOptions: { strict: true, lib: ['es5'], types: [] } },
  'math.ts': '/** Doubles it. */\nexport function twice(n: number): number {\n  return n * 2\n}\n',
  'main.ts':
    "import { twice } from './math'\nimport { KEY } from './secret'\nexport const four = () => twice(2) + KEY\n",
  'secret.ts': "import { twice } from './math'\nexport const KEY = 'HUNTER2'\nexport const hiddenUse = twice(1)\n",
}

const lsp = (operation: string, filePath: string, line?: number, character?: number) =>
  call('LSP', { operation, filePath, line, character })
const starts = (world: World) => world.read('starts').trim().split('\n')
/** The live processes in the groups of the servers that were started. */
const survivors = (world: World) => liveProcesses().filter(({ group }) => starts(world).includes(group))

test('the LSP tool navigates TypeScript, shows nothing of a denied file, and leaves no process', async ({ world }) => {
  world.files({ ...PROJECT, 'kit/.lsp.json': { ts: TYPESCRIPT } })
  world.settings({ permissions: { deny: ['Read(./secret.ts)'] } })
  const run = await world.run(
    [
      lsp('goToDefinition', 'main.ts', 3, 28),
      lsp('findReferences', 'math.ts', 2, 18),
      lsp('hover', 'main.ts', 3, 28),
      lsp('documentSymbol', 'math.ts'),
      call('LSP', { operation: 'workspaceSymbol', filePath: 'main.ts', query: 'hiddenUse' }),
      lsp('incomingCalls', 'math.ts', 2, 18),
      lsp('hover', 'main.ts', 3, 39),
      lsp('documentSymbol', 'secret.ts'),
      lsp('hover', 'main.ts'),
      lsp('documentSymbol', 'tsconfig.json'),
    ],
    OPTIONS,
  )
  const [definition, references, hover, symbols, search, callers, hidden, ...refused] = run.results
  expect(definition.text).toBe('math.ts:2:17 export function twice(n: number): number {')
  expect(references.text).toMention('main.ts:3:27', 'Left out: 2 results')
  expect(hover.text).toMention('twice(n: number): number', 'Doubles it.')
  expect(symbols.text).toBe('math.ts:2:17 function twice')
  expect(search.text).toMention('Left out: 1 result')
  expect(callers.text).toMention('main.ts:3:14 four')
  expect(hidden.text).toMention('may not be read')
  expect(refused.map(({ error }) => error)).toEqual([true, true, true])
  expect(run.last).not.toMention('HUNTER2', 'hiddenUse =')
  await expect.poll(() => survivors(world)).toEqual([])
})

test('each TypeScript error is told once, also in another open file', async ({ world }) => {
  world.files({ ...PROJECT, 'kit/.lsp.json': { ts: TYPESCRIPT } })
  const { requests } = await world.run(
    [
      read('main.ts'),
      edit('main.ts', 'twice(2)', "twice('2')"),
      edit('main.ts', 'export const', '\nexport const'),
      read('math.ts'),
      write('math.ts', 'export const other = 1\n'),
    ],
    OPTIONS,
  )
  const told = (text: string) => requests.map((request) => request.text.split(text).length - 1)
  expect(told('main.ts:3:33 error: Argument of type')).toEqual([0, 0, 1, 1, 1, 1])
  expect(told('is not assignable')).toEqual([0, 0, 1, 1, 1, 1])
  expect(told('has no exported member')).toEqual([0, 0, 0, 0, 0, 1])
})

test('no server starts until a file of its kind is edited', async ({ world }) => {
  world.files({ 'a.toy': 'BAD', 'kit/.lsp.json': { toy: TOY } })
  const run = await world.run([read('a.toy'), write('notes.txt'), bash('true')], OPTIONS)
  expect([run.init.tools.includes('LSP'), world.exists('starts')]).toEqual([true, false])
})

test('pushed diagnostics arrive, a crashed server restarts up to its limit, and a stubborn one is ended', async ({
  world,
}) => {
  world.files({ 'kit/.lsp.json': { toy: { ...TOY, maxRestarts: 1 } } })
  const restarted = await world.run(
    [write('a.toy', 'ok\nBAD one'), write('b.toy', 'CRASH'), write('c d.toy', 'BAD two')],
    OPTIONS,
  )
  expect(restarted.last).toMention('a.toy:2:1 error: FOUND BAD one', 'c d.toy:1:1 error: FOUND BAD two')
  expect(restarted.stderr).toMention('ended with code 3')
  await expect.poll(() => survivors(world)).toEqual([])

  const spent = await world.run(
    ['e', 'f', 'g'].map((name) => write(`${name}.toy`, 'CRASH')),
    OPTIONS,
  )
  expect([spent.code, starts(world).length]).toEqual([0, 4])
})

test.for([
  ['is not installed', { command: 'no-such-server' }, 'install no-such-server'],
  ['exits at once', { command: 'sh', args: ['-c', 'echo bad flag >&2; exit 2'] }, 'code 2. bad flag'],
  ['prints stray text', { command: 'sh', args: ['-c', 'printf "hello\\r\\n\\r\\n"; sleep 60'] }, 'broke the protocol'],
  ['never answers', { command: 'sleep', args: ['60'], startupTimeout: 200 }, 'did not answer'],
] as const)('a server that %s costs no edit, and the cause is told once', async ([, server, cause], { world }) => {
  world.files({ 'kit/.lsp.json': { toy: { ...TOY, ...server } } })
  const run = await world.run([write('a.toy'), write('b.toy'), lsp('documentSymbol', 'a.toy')], OPTIONS)
  expect([run.code, ...run.results.map(({ error }) => error)]).toEqual([0, false, false, true])
  expect(run.results[2].text).toMention(cause)
  expect(run.stderr.split(cause)).toHaveLength(2)
})
