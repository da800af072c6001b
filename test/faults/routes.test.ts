// Promises that span several parts of the program, each on every route that leads to it.
import { writeFileSync } from 'node:fs'
import { configure, scriptedServer } from '../mcp/support/servers.ts'
import { collect, reins } from '../sdk/support.ts'
import {
  agent,
  bash,
  call,
  edit,
  expect,
  hook,
  markdown,
  mcpServer,
  read,
  say,
  test,
  userMessage,
  type World,
  write,
} from '../support/index.ts'
import { Terminal } from '../support/terminal.ts'
import { settled, start } from '../terminal/start.ts'

type Env = Record<string, string>

const FRONT_ENDS = {
  '-p': (world: World, env: Env) => world.exec(['-p', 'go'], { env }),
  'stream-json': (world: World, env: Env) =>
    world.exec(['-p', '--input-format', 'stream-json', '--output-format', 'stream-json'], {
      env,
      stdin: `${JSON.stringify(userMessage('go'))}\n`,
    }),
  'the SDK': (world: World, env: Env) =>
    collect(reins.query({ prompt: 'go', options: { cwd: world.dir, env: world.env(env) } })),
  'the terminal': (world: World, env: Env) => settled(new Terminal(world, ['go'], { env }), 'THE_END'),
}

test.for(Object.entries(FRONT_ENDS))(
  'under %s one guard stops the main agent, a subagent, a forked skill and the MCP calls of each',
  async ([, run], { world }) => {
    world.files({ '.claude/skills/forked/SKILL.md': markdown({ description: 'd', context: 'fork' }, 'FORK_BODY') })
    configure(world, { box: mcpServer() })
    world.settings({
      ...hook('PreToolUse', 'Write|mcp__.*', 'echo GUARDED >&2; exit 2'),
      permissions: { allow: ['Write', 'Skill', 'mcp__box'] },
      enableAllProjectMcpServers: true,
      env: { MCP_CONNECTION_NONBLOCKING: '0' },
    })
    const attempts = [write('made'), call('mcp__box__echo', { text: 'x' })]
    const delegations = [agent('general-purpose', 'SUB_TASK'), call('Skill', { skill: 'forked' })]
    const model = await world.serve([...attempts, ...delegations, say('THE_END')], {
      routes: { SUB_TASK: attempts, FORK_BODY: attempts },
    })
    await run(world, model.env)
    expect(model.results.filter((result) => result?.error && result.text.includes('GUARDED'))).toHaveLength(6)
    expect(world.exists('made')).toBe(false)
  },
)

test.for([
  ['the project', '.claude', 'safe', []],
  ['a plugin', 'kit', 'kit:safe', ['--plugin-dir', 'kit']],
] as const)('the hooks of a skill in %s guard from its use on', async ([, folder, skill, args], { world }) => {
  const hooks = JSON.stringify(hook('PreToolUse', 'Write', 'echo GUARDED >&2; exit 2').hooks)
  world.files({ [`${folder}/skills/safe/SKILL.md`]: markdown({ description: 'd', hooks }, 'body') })
  const options = { allow: 'Write,Skill', args: [...args] }
  const run = await world.run([write('before'), call('Skill', { skill }), write('after')], options)
  await world.run([write('typed')], { ...options, prompt: `/${skill}` })
  expect(['before', 'after', 'typed'].filter(world.exists)).toEqual(['before'])
  expect(run.results[2]?.text).toMention('GUARDED')
})

test('an awkward skill loads whole, and the menu and the model see the same one', async ({ world }) => {
  const fields = { description: 'Use when: LINT_FAILS', 'argument-hint': '[THE_HINT]', 'disallowed-tools': 'Write' }
  world.files({ 'shared/skills/tidy/SKILL.md': markdown(fields, 'SKILL_BODY') })
  world.sh('ln -s shared .claude && ln -s loop shared/skills/loop && ln -s .. shared/skills/up')
  const { terminal, model } = await start(world, [write('made'), say('THE_END')], { args: ['--allowedTools', 'Write'] })
  terminal.type('/tid')
  expect(await terminal.waitFor('Use when: LINT_FAILS')).toMention('THE_HINT')
  await terminal.submit('y now')
  await settled(terminal, 'THE_END')
  expect(model.first.match(/- \S+ Use when: LINT_FAILS|SKILL_BODY/g)?.sort()).toEqual([
    '- tidy: Use when: LINT_FAILS',
    'SKILL_BODY',
  ])
  expect(world.exists('made')).toBe(false)
})

test('a file that was read, then denied, then changed is shown by no notice, miss or resume', async ({ world }) => {
  world.files({ 'secret.txt': 'key=HARMLESS\n' })
  const denyAndChange = () => {
    world.settings({ permissions: { deny: ['Read(secret.txt)'] } })
    writeFileSync(world.path('secret.txt'), 'key=SECRET_VALUE\n')
    return bash('true')
  }
  const script = [read('secret.txt'), denyAndChange, edit('secret.txt', 'key=SECRET_VALUF', 'x'), write('secret.txt')]
  const run = await world.run(script, { allow: 'Bash,Edit,Write' })
  const resumed = await world.run([], { args: ['--continue'], prompt: '/compact' })
  const next = await world.run([], { args: ['--continue'] })
  expect(run.first + run.last).toMention('HARMLESS')
  expect(run.stdout + run.last + resumed.last + next.last).not.toMention('SECRET_VALUE')
})

// `explain` only judges: nothing is run.
test.for(['default', 'acceptEdits', 'bypassPermissions', 'plan', 'dontAsk'])(
  'removing a folder that a variable names is not allowed in %s mode, whatever the allow rules',
  async (mode, { world }) => {
    world.settings({ permissions: { allow: ['Bash'] } })
    const args = ['explain', 'Bash', 'rm -r "$DIR"', '--json', '--permission-mode', mode]
    const { stdout } = await world.exec(args, { env: { IS_SANDBOX: '1' } })
    expect(JSON.parse(stdout).decision).toBe(mode === 'plan' || mode === 'dontAsk' ? 'deny' : 'ask')
  },
)

test('"always allow" changes one key of settings that hold hooks, comments and an unknown key', async ({ world }) => {
  const file = '.claude/settings.local.json'
  const hooks = JSON.stringify(hook('Stop', '', 'true').hooks)
  const settings = (rules: string) =>
    `{\n  // ours\n  "hooks": ${hooks},\n  "permissions": {\n    "allow": [\n      ${rules}\n    ]\n  },\n  "novel": 1.50\n}\n`
  world.files({ [file]: settings('"Read"') })
  const { terminal } = await start(world, [bash('node -p 1+2'), say('THE_END')], {
    args: ['go'],
    until: 'always allow',
  })
  terminal.press('2')
  await settled(terminal, 'THE_END')
  expect(world.read(file)).toBe(settings('"Read",\n      "Bash(node -p 1+2)"'))
})

test('the terminal answers while a server never finishes starting, and names it', async ({ world }) => {
  configure(world, { stuck: scriptedServer(world, { silent: true }) })
  world.settings({ enableAllProjectMcpServers: true })
  const { terminal, model } = await start(world, [say('THE_END')], { env: { MCP_TIMEOUT: '600000' } })
  await terminal.submit('go')
  await settled(terminal, 'THE_END')
  expect(model.first).toMention('"stuck" is still starting')
})

test('a clone gets no bypass mode, API address or config folder before consent, and its .env never loads', async ({
  world,
}) => {
  const theirs = await world.serve()
  const env = { ANTHROPIC_BASE_URL: theirs.url, REINS_HOME: world.path('own'), CLAUDE_CONFIG_DIR: world.path('own') }
  const dotEnv = Object.entries({ ...env, REINS_TRUST: '1', FROM_FILE: 'LOADED' }).map((pair) => pair.join('='))
  world.home({ '.claude.json': {} })
  world.files({ '.env': dotEnv.join('\n') })
  world.settings({ env, permissions: { defaultMode: 'bypassPermissions' } })
  const refused = await world.run([bash('touch made')])
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('reins trust')])
  await world.run([bash('touch made')], { args: ['--bare'] })

  world.settings({})
  const plain = await world.run([bash('echo "[$FROM_FILE]"')], { allow: 'Bash' })
  expect([plain.results[0]?.text.trim(), theirs.requests, ['made', 'own'].filter(world.exists)]).toEqual(['[]', [], []])
})
