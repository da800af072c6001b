import { RUNTIME } from '../../src/models/local/runtime.ts'
import { httpServer } from '../mcp/support/servers.ts'
import { bash, expect, hook, markdown, mcpServer, say, test, write } from '../support/index.ts'
import { dialogOn, IDLE, settled, start } from './start.ts'

test('/help, /status, /context, /agents, /skills and /doctor report without asking the model', async ({ world }) => {
  world.files({
    'CLAUDE.md': 'Use tabs.',
    '.claude/agents/critic.md': markdown({ name: 'critic', description: 'Finds faults' }, 'Be harsh.'),
  })
  const { terminal, model } = await start(world, [], { rows: 60, columns: 60 })
  const reports = {
    '/help': /\/compact.*\/rewind.*shift\+tab/s,
    '/status': /Key +ANTHROPIC_API_KEY/,
    '/context': /Instructions +\d+ +CLAUDE\.md/,
    '/doctor': /> \/doctor.*critic/s,
    '/agents': /critic +project · Finds faults/,
  }
  for (const [command, report] of Object.entries(reports)) {
    terminal.type(`${command}\r`)
    await terminal.waitFor(report)
  }
  terminal.press('ctrl+c')
  terminal.type('/skills\rinit\r')
  await terminal.waitFor('> /init')
  expect(model.requests).toEqual([])
})

test('/model, /effort and /plan hold for the next request', async ({ world }) => {
  const { terminal, model } = await start(world, [say('Planned.')])
  terminal.type('/model\r')
  await terminal.waitFor('Choose a model')
  terminal.type('opus\r')
  await terminal.waitFor('Model: claude-opus')
  terminal.type('/effort\r2/plan the move\r')
  expect(await settled(terminal, 'Planned.')).toMention('plan mode', '· low')
  expect(model.requests[0]?.body).toMatchObject({
    model: expect.stringContaining('opus'),
    output_config: { effort: 'low' },
  })
  expect(model.first).toMention('the move')
})

test("a team's command wins over one of the screen", async ({ world }) => {
  world.files({ '.claude/commands/plan.md': 'OUR_PLANNING' })
  const { terminal, model } = await start(world, [say('Ours.')], { args: ['/plan'] })
  await settled(terminal, 'Ours.')
  expect(model.first).toMention('OUR_PLANNING')
})

test('/permissions adds a rule that holds at once, and removes it', async ({ world }) => {
  const { terminal, model } = await start(world, [bash('touch a'), say('Blocked.')])
  terminal.type('/permissions\r\rBash(touch *)\r11')
  await terminal.waitFor(/deny +Bash\(touch \*\) +\.claude\/settings\.local\.json:\d/)
  terminal.press('ctrl+c')
  terminal.type('go\r')
  await settled(terminal, 'Blocked.')
  expect(model.results[0]?.error).toBe(true)
  terminal.type('/permissions\rtouch\r1')
  await expect.poll(() => world.json('.claude/settings.local.json').permissions.deny).toEqual([])
})

test('/hooks shows origin, runs, verdict and latency', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'exit 2'))
  const { terminal } = await start(world, [bash('ls'), say('Refused.')], { args: ['go'] })
  await settled(terminal, 'Refused.')
  terminal.type('/hooks\r')
  expect(await terminal.waitFor('1 run')).toMatch(
    /PreToolUse Bash\n +exit 2\n +project, \.claude\/settings\.json:\d+ · 1 run · last block in \d+ ms/,
  )
})

test('/mcp lists tools and reconnects', async ({ world }) => {
  const config = JSON.stringify({ mcpServers: { kit: mcpServer('pidfile=pids') } })
  const { terminal } = await start(world, [], { args: ['--mcp-config', config] })
  terminal.type('/mcp\r')
  await terminal.waitFor(/kit +connected/)
  terminal.press('enter')
  expect(await terminal.waitFor('Reconnect')).toMention('The echo tool.')
  terminal.press('1')
  await expect.poll(() => world.read('pids').trim().split('\n').length, { timeout: 30_000 }).toBe(2)
  await terminal.waitFor(/kit +connected/)
})

test('/plugin discovers, shows what runs, installs and disables', async ({ world }) => {
  world.home({
    'market/.claude-plugin/marketplace.json': {
      name: 'team',
      owner: { name: 'Team' },
      plugins: [{ name: 'kit', source: './kit', description: 'Handy things' }],
    },
    'market/kit/.claude-plugin/plugin.json': { name: 'kit', version: '1.0.0' },
    'market/kit/commands/hello.md': 'KIT_HELLO',
    'market/kit/hooks/hooks.json': hook('Stop', '', 'echo stopping'),
  })
  const { terminal, model } = await start(world, [say('Hello.')])
  await terminal.submit(`/plugin marketplace add ${world.homePath('market')}`)
  await terminal.waitFor('Added the marketplace team')
  terminal.type('/plugin\r1')
  await terminal.waitFor(/kit@team +Handy things/)
  terminal.press('enter')
  await terminal.waitFor('Install this plugin?')
  expect(dialogOn(terminal)).toMention('echo stopping')
  terminal.press('enter')
  await terminal.waitFor('kit@team 1.0.0 is installed.')
  terminal.type('/kit:hello\r')
  await settled(terminal, 'Hello.')
  expect(model.first).toMention('KIT_HELLO')
  terminal.type('/plugin\r2\r2')
  await terminal.waitFor('Disabled kit@team.')
  expect(world.homeJson('.claude/settings.json').enabledPlugins).toEqual({ 'kit@team': false })
})

test('/diff shows what changed, and Esc Esc takes back files and conversation, even after rm', async ({ world }) => {
  world.files({ 'keep.txt': 'precious\n' })
  const script = [say('Hello.'), write('new.txt', 'fresh\n'), bash('rm keep.txt'), say('Tidied.'), say('Again.')]
  const { terminal, model } = await start(world, script, { args: ['hi', '--allowedTools', 'Bash,Write'] })
  await settled(terminal, 'Hello.')
  await terminal.submit('TIDY')
  await settled(terminal, 'Tidied.')
  terminal.type('/diff\r')
  expect(await terminal.waitFor('Changes')).toMention('keep.txt +0 -1', '- precious', 'new.txt +1 -0', '+ fresh')
  terminal.press('q')
  await terminal.waitFor(IDLE)
  terminal.type('\x1b[27u\x1b[27u')
  await terminal.waitFor(/TIDY +changed files/)
  terminal.press('enter')
  await terminal.waitFor('esc cancel')
  await terminal.waitFor('Take back what?')
  expect(dialogOn(terminal)).toMatchInlineSnapshot(`
    "  Take back what?

      > TIDY

        recreate  keep.txt
        delete    new.txt

      › 1. The files and the conversation
        2. The conversation only
        3. The files only

      ↑↓ move · enter choose · esc cancel"
  `)
  terminal.press('enter')
  expect(await terminal.waitFor('Put back 2 files')).toMatch(/─\n> TIDY\n─/)
  expect([world.read('keep.txt'), world.exists('new.txt')]).toEqual(['precious\n', false])
  terminal.press('enter')
  await settled(terminal, 'Again.')
  expect(model.last).not.toMention('Tidied.')
})

test('/clear starts afresh, and --resume offers the old conversation and shows it again', async ({ world }) => {
  const first = await start(world, [bash('echo out'), say('**Old** answer.')], { args: ['old question'] })
  await settled(first.terminal, 'Old answer.')
  first.terminal.type('/clear\r')
  await first.terminal.waitUntilGone('Old answer.')
  first.terminal.type('/exit\r')
  expect(await first.terminal.exited).toBe(0)
  const { terminal, model } = await start(world, [say('New answer.')], {
    args: ['--resume'],
    until: /old question +\d+s ago/,
  })
  terminal.press('enter')
  expect(await terminal.waitFor('Old answer.')).toMention('> old question', 'Bash echo out', '│ out')
  await terminal.submit('and now')
  await settled(terminal, 'New answer.')
  expect(model.first).toMention('old question')
})

test('/export writes plain text and never overwrites; /copy sends the Markdown', async ({ world }) => {
  world.files({ 'taken.txt': 'mine' })
  const { terminal } = await start(world, [say('**Bold** answer.')], { args: ['the question'] })
  await settled(terminal, 'answer.')
  terminal.type('/export taken.txt\r/export out.txt\r/copy\r')
  expect(await terminal.waitFor('clipboard')).toMention('taken.txt is already there')
  expect(world.read('taken.txt')).toBe('mine')
  expect(world.read('out.txt')).toMention('> the question\n\n● Bold answer.')
  expect(terminal.raw).toMention(`\x1b]52;c;${btoa('**Bold** answer.')}\x07`)
})

test.for(['/install-github-app', '/install GitHub app'])('%s writes the workflows', async (command, { world }) => {
  const { terminal } = await start(world, [], { args: [`${command} acme/reins@v1`] })
  await terminal.waitFor('.github/workflows')
  expect(world.sh('cat .github/workflows/*')).toMention('acme/reins@v1')
})

test('/sandbox confines the next command, or else says why not and leaves the setting as it was', async ({ world }) => {
  const script = [bash(`touch ${world.homePath('outside')}`), say('Tried.')]
  const { terminal } = await start(world, script, { args: ['--allowedTools', 'Bash'] })
  terminal.type('/sandbox\r1')
  const canStart = !(await terminal.waitFor(/The sandbox is on\.|cannot start/)).includes('cannot start')
  expect(world.json('.claude/settings.local.json').sandbox?.enabled).toBe(canStart || undefined)
  terminal.type('go\r')
  await settled(terminal, 'Tried.')
  expect(world.exists(world.homePath('outside'))).toBe(!canStart)
})

test('/memory opens the chosen file in the editor', async ({ world }) => {
  const { terminal } = await start(world, [], { env: { EDITOR: 'echo Be brief. >>' } })
  terminal.type('/memory\r')
  await terminal.waitFor('Edit which memory?')
  terminal.press('1')
  await settled(terminal, 'CLAUDE.md is read again')
  expect(world.read('CLAUDE.md')).toBe('Be brief.\n')
})

test('/mcp logs in, with an address that can be copied whole from a narrow window', async ({ world }) => {
  const server = await httpServer(world, ({ path, headers, message }, response) => {
    const origin = `http://${headers.host}`
    const answers: Record<string, object> = {
      '/.well-known/oauth-authorization-server': {
        issuer: origin,
        response_types_supported: ['code'],
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
      },
      '/register': { ...message, client_id: 'client' },
      '/token': { token_type: 'Bearer', access_token: 'granted' },
    }
    if (path === '/mcp') return headers.authorization !== 'Bearer granted' && response.writeHead(401).end()
    return response
      .writeHead(answers[path] ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(answers[path]))
  })
  world.home({ '.claude.json': { mcpServers: { s: server.entry } } })
  const { terminal } = await start(world, [], { columns: 60 })
  terminal.type('/mcp\r')
  await terminal.waitFor('needs a log-in')
  terminal.press('enter')
  await terminal.waitFor('1. Log in')
  terminal.press('enter')
  await terminal.waitFor(/authorize\?.*esc cancel/s)
  const query = new URL(/http:\S+\/authorize\S+/.exec(terminal.raw)?.[0] ?? '').searchParams
  await fetch(`${query.get('redirect_uri')}?state=${query.get('state')}&code=good`)
  expect(await terminal.waitFor(/s +connected/)).toMention('tool')
})

test('a download shows its progress, and Esc stops the wait', async ({ world }) => {
  world.home({
    [`.reins/runtimes/${RUNTIME.replace(' ', '-')}/load.cjs`]: `exports.resolveModelFile = async (_, { download, onProgress }) => {
      if (!download) throw new Error('It is not here yet.')
      onProgress({ downloadedSize: 250e6, totalSize: 1000e6 })
      await new Promise(() => {})
    }`,
  })
  const { terminal } = await start(world)
  terminal.type('/model local/owner/repo\r')
  await terminal.waitFor('1. Yes')
  terminal.press('enter')
  expect(await terminal.waitFor('250 of 1000 MB')).toMention('Fetching owner/repo', '██████░')
  terminal.press('escape')
  await settled(terminal, 'takes over once it is ready')
})
