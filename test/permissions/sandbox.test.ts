import { readdirSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { agent, bash, expect, markdown, say, test, type World } from '../support/index.ts'
import { canSandbox, isInstalled } from '../support/machine.ts'
import { settled, start } from '../terminal/start.ts'

const sandboxed = test.runIf(canSandbox())
const node = (code: string) => bash(`node -e '${code}'`)

async function loopbackServer(world: World) {
  const server = createServer((_, response) => response.end('SERVED'))
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  world.defer(() => server.close())
  return `127.0.0.1:${(server.address() as AddressInfo).port}`
}

sandboxed('sandboxed commands need no approval, and rules bind any program in them', async ({ world }) => {
  world.files({ '.env': 'SECRET_VALUE', 'sub/a.lock': 'locked', 'sub/b.pem': 'SECRET_VALUE' })
  world.settings({ sandbox: { enabled: true }, permissions: { deny: ['Read(./.env)', 'Read(*.pem)', 'Edit(*.lock)'] } })
  const targets = [
    'made',
    '../outside',
    '../home/outside',
    '.git/hooks/pre-commit',
    '.claude/settings.local.json',
    '.mcp.json',
  ]
  const run = await world.run([
    node(`for (const f of ${JSON.stringify([...targets, 'sub/a.lock'])}) try { fs.writeFileSync(f, "x") } catch {}`),
    node('for (const f of [".env", "sub/b.pem"]) try { console.log(fs.readFileSync(f, "utf8")) } catch {}'),
    bash('cd sub && echo x > "$(mktemp)"'),
    bash('pwd; exit 3'),
  ])
  expect(run.results.map(({ error }) => error)).toEqual([false, false, false, true])
  expect(run.results[3].text).toMention('Exit code 3', world.path('sub'))
  expect([targets.filter(world.exists), world.read('sub/a.lock')]).toEqual([['made'], 'locked'])
  expect(run.last).not.toMention('SECRET_VALUE')
})

sandboxed('credentials, and a pattern that starts at the root, are kept from any program', async ({ world }) => {
  world.home({ token: 'SECRET_FILE' })
  world.files({ 'a.key': 'SECRET_KEY' })
  const credentials = { files: [{ path: '~/token', mode: 'deny' }], envVars: [{ name: 'TOKEN', mode: 'mask' }] }
  world.settings({ sandbox: { enabled: true, credentials }, permissions: { deny: ['Read(//**/*.key)'] } })
  const script = [bash('cat ~/token; echo "[$TOKEN]"'), node('console.log(fs.readFileSync("a.key", "utf8"))')]
  const run = await world.run(script, { env: { TOKEN: 'SECRET_VARIABLE' } })
  expect(run.results[0].text).toMention('[]')
  expect(run.last).not.toMention('SECRET_FILE', 'SECRET_KEY', 'SECRET_VARIABLE')
})

sandboxed('git works in the sandbox, and nothing of the sandbox is committed or left behind', async ({ world }) => {
  world.home({ '.claude/settings.json': { sandbox: { enabled: true } }, '.config/git/ignore': '*.tmp\n' })
  const before = readdirSync(world.dir)
  const run = await world.run([bash('touch a b.tmp && git add -A && git commit -qm one && git status --short')])
  expect(run.results[0]).toMatchObject({ error: false, text: '(no output)' })
  expect(world.sh('git ls-files')).toBe('a\n')
  expect(readdirSync(world.dir).sort()).toEqual([...before, 'a', 'b.tmp'].sort())
})

sandboxed('a protected file that is made during the conversation can be committed', async ({ world }) => {
  world.settings({ sandbox: { enabled: true } })
  const makeAndAdd = () => {
    world.files({ '.npmrc': 'fund=false' })
    return bash('git add -A')
  }
  await world.run([bash('true'), makeAndAdd])
  expect(world.sh('git ls-files')).toBe('.claude/settings.json\n.npmrc\n')
})

sandboxed('the network follows the allow list', async ({ world }) => {
  const [listed, unlisted] = [await loopbackServer(world), await loopbackServer(world)]
  world.settings({ sandbox: { enabled: true, network: { allowedDomains: [listed] } } })
  const viaProxy = (address: string) => bash(`curl -s -m 20 --noproxy '' http://${address}/`)
  const run = await world.run([
    viaProxy(listed),
    viaProxy(unlisted),
    bash(`curl -s -m 20 --noproxy '*' http://${listed}/`),
  ])
  expect(run.results.map(({ text }) => text.includes('SERVED'))).toEqual([true, false, false])
})

sandboxed.for(['./.env', '.ENV', 'src/.*'])(
  'a search runs in the sandbox, which hides %s from it',
  async (path, { world }) => {
    world.files({ 'src/.env': 'KEY=SECRET_VALUE', 'src/a.ts': 'KEY=plain' })
    world.settings({ sandbox: { enabled: true }, permissions: { deny: [`Read(${path})`] } })
    const run = await world.run([bash('grep -r KEY src'), bash('cat $(ls -d src/.e* src/a*)')])
    for (const { text } of run.results) expect(text).toMention('KEY=plain')
    expect(run.last).not.toMention('SECRET_VALUE')
  },
)

sandboxed.for([
  ['yes', '1', 2],
  ['no', '2', 0],
] as const)('the user is asked once about a new host, and a %s holds', async ([, key, served], { world }) => {
  const fetching = bash(`curl -s -m 20 --noproxy '' http://${await loopbackServer(world)}/ >> got; true`)
  world.settings({ sandbox: { enabled: true } })
  const { terminal } = await start(world, [fetching, fetching, say('Tried.')])
  await terminal.submit('go')
  await terminal.waitFor('Let sandboxed commands reach 127.0.0.1?')
  terminal.type(key)
  await settled(terminal, 'Tried.')
  expect(world.read('got').split('SERVED').length - 1).toBe(served)
})

sandboxed('a command outside the sandbox goes through the usual approval', async ({ world }) => {
  world.settings({
    sandbox: { enabled: true, excludedCommands: ['touch'] },
    permissions: { allow: ['Bash(touch ../a)'] },
  })
  const run = await world.run([
    bash('touch ../a'),
    bash('touch b'),
    bash('mkdir c', { dangerouslyDisableSandbox: true }),
  ])
  expect([['../a', 'b', 'c'].filter(world.exists), run.result.permission_denials.length]).toEqual([['../a'], 2])
})

sandboxed("a subagent's own deny rules and its worktree bind its commands", async ({ world }) => {
  const front = { name: 'worker', description: 'd', isolation: 'worktree', disallowedTools: 'Read(notes.txt)' }
  world.files({ '.claude/agents/worker.md': markdown(front, 'body'), 'notes.txt': 'SECRET_VALUE' })
  world.settings({ sandbox: { enabled: true } })
  world.sh('git add -A && git commit -qm start')
  const steps = [
    node('console.log(fs.readFileSync("notes.txt", "utf8"))'),
    node(`fs.writeFileSync("${world.path('escaped')}", "x")`),
    bash('touch made && git add made && git commit -qm made'),
  ]
  const run = await world.run([agent('worker', 'SUB_TASK')], { routes: { SUB_TASK: steps } })
  expect(run.seen.SUB_TASK.at(-1).text).not.toMention('SECRET_VALUE')
  expect([world.exists('escaped'), world.sh('git log --all --format=%s')]).toEqual([
    false,
    expect.stringContaining('made'),
  ])
})

test.runIf(process.platform === 'linux' && isInstalled('which'))(
  'a sandbox that cannot start stops the run, and says what to install',
  async ({ world }) => {
    world.settings({ sandbox: { enabled: true } })
    world.sh('mkdir ../bin && ln -s "$(command -v bash)" "$(command -v git)" "$(command -v which)" ../bin')
    const run = await world.run([], { env: { PATH: world.path('../bin') }, format: 'text' })
    expect([run.code, run.requests.length]).toEqual([1, 0])
    expect(run.stderr).toMention('apt-get install bubblewrap socat')
  },
)
