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

test('/install-github-app writes the workflows', async ({ world }) => {
  const { terminal } = await start(world, [], { args: ['/install-github-app acme/reins@v1'] })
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
