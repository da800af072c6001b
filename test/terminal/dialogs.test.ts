import { statSync } from 'node:fs'
import {
  agent,
  bash,
  call,
  expect,
  hook,
  mcpServer,
  printJson,
  read,
  say,
  test,
  together,
  write,
} from '../support/index.ts'
import { dialogOn, gate, IDLE, settled, start, steady } from './start.ts'

test('an approval names the part and the rule, and a refusal carries its reason', async ({ world }) => {
  world.settings({ permissions: { ask: ['Bash(touch *)'] } })
  const { terminal, model } = await start(world, [bash('ls && touch made'), say('Understood.')], {
    args: ['go'],
    until: 'esc refuse',
  })
  expect(dialogOn(terminal)).toMatchInlineSnapshot(`
    "  Run this command?

      \`touch made\` needs approval under the rule Bash(touch *)
      (.claude/settings.json:4).

        ls && touch made

      › 1. Yes
        2. No, and say what to do instead

      ↑↓ move · enter choose · esc refuse and stop"
  `)
  terminal.type('2use make instead\r')
  await settled(terminal, 'Understood.')
  expect(model.results[0]?.text).toMention('use make instead')
  expect(world.exists('made')).toBe(false)
})

test('Esc refuses the call, ends the turn and returns what was waiting', async ({ world }) => {
  const held = gate()
  const { terminal, model } = await start(world, [held.before(write('new.txt'))], {
    args: ['go'],
    until: 'esc to interrupt',
  })
  terminal.type('and then\t')
  await terminal.waitFor('after this turn > and then')
  held.open()
  await terminal.waitFor('Write new.txt?')
  terminal.press('escape')
  await terminal.waitFor(/Interrupted\..*─\n> and then\n─/s)
  expect([world.exists('new.txt'), model.requests.length]).toEqual([false, 1])
})

test('an approval spells out characters that would hide a part of the command', async ({ world }) => {
  const { terminal } = await start(world, [bash('echo \x1b]0; ; touch hidden ; echo \x07\u202e')], {
    args: ['go'],
    until: 'esc refuse',
  })
  expect(dialogOn(terminal)).toMention('echo \\u{1b}]0; ; touch hidden ; echo \\u{7}\\u{202e}')
})

test('a change that is taller than the screen scrolls inside its dialog', async ({ world }) => {
  const content = Array.from({ length: 30 }, (_, i) => `row ${i + 1}`).join('\n')
  const { terminal } = await start(world, [write('long.txt', content)], { args: ['go'], until: 'esc refuse', rows: 24 })
  expect(terminal.screen).toMention('Write long.txt?', '+ row 1', 'of 32', '1. Yes')
  terminal.press('pagedown', 'pagedown')
  expect(await terminal.waitFor('+ row 30')).toMention('Write long.txt?', '1. Yes')
})

test('keys that are meant for the prompt never answer a question', async ({ world }) => {
  const typed = gate()
  const { terminal } = await start(world, [typed.before(bash('touch made'))], {
    args: ['go'],
    until: 'esc to interrupt',
  })
  terminal.type('port ')
  await terminal.waitFor('> port')
  const typing = setInterval(() => terminal.type('1'), 20)
  typed.open()
  await terminal.waitFor('○ Bash touch made')
  const before = /port (1*)/.exec(terminal.screen)?.[1]
  await terminal.waitFor(`port ${before}1111`)
  clearInterval(typing)
  await terminal.waitFor('Run this command?')
  expect(world.exists('made')).toBe(false)
})

test('a sentence typed into a question that has just opened does not answer it', async ({ world }) => {
  const { terminal } = await start(world, [bash('touch made')], { args: ['go'], until: 'esc refuse' })
  terminal.type('use port 1\r')
  terminal.press('down')
  await terminal.waitFor('› 2.')
  expect(world.exists('made')).toBe(false)
})

test("a subagent's question says whose it is", async ({ world }) => {
  const routes = { SUBTASK: [bash('touch made'), say('report')] }
  const { terminal } = await start(world, [agent('general-purpose', 'SUBTASK'), say('All done.')], {
    args: ['go'],
    routes,
    until: 'from the general-purpose agent',
  })
  terminal.press('enter')
  expect(await settled(terminal, 'All done.')).toMention('Agent delegated work · 1 call')
  expect(world.exists('made')).toBe(true)
})

test('plan mode: a plan is sent back once, and then approved', async ({ world }) => {
  const plan = (text: string) => call('ExitPlanMode', { plan: `# Plan\n\n1. ${text}` })
  const { terminal, model } = await start(world, [
    plan('Write a.txt'),
    plan('Write b.txt'),
    write('b.txt'),
    say('Built.'),
  ])
  terminal.press('shift+tab')
  await terminal.waitFor('accept edits')
  terminal.press('shift+tab')
  await terminal.waitFor('plan mode')
  await terminal.submit('plan it')
  expect(steady(world, await terminal.waitFor('esc refuse'))).toMatchInlineSnapshot(`
    "
    Reins · /project

    > plan it

    ● Plan

      1. Write a.txt

    ────────────────────────────────────────────────────────────────────────────────
      Go ahead with this plan?

      › 1. Yes, and accept its edits
        2. Yes, and ask before each edit
        3. No, keep planning

      ↑↓ move · enter choose · esc refuse and stop"
  `)
  terminal.type('3call it b\r')
  await terminal.waitFor(/Write b.txt.*Go ahead/s)
  terminal.press('enter')
  expect(await settled(terminal, 'Built.')).toMention('accept edits')
  expect(model.results[0]?.text).toMention('call it b')
  expect(world.exists('b.txt')).toBe(true)
})

test("the model's questions take one choice, several, or the user's own words", async ({ world }) => {
  const options = [{ label: 'Red', description: 'warm' }, { label: 'Blue' }]
  const questions = ['One?', 'Many?', 'Own?'].map((question) => ({
    question,
    header: 'Colour',
    options,
    multiSelect: question === 'Many?',
  }))
  const { terminal, model } = await start(world, [call('AskUserQuestion', { questions }), say('Noted.')], {
    args: ['go'],
    until: 'esc cancel',
  })
  expect(dialogOn(terminal)).toMatchInlineSnapshot(`
    "  Colour · 1 of 3

      One?

      › 1. Red  warm
        2. Blue
        3. Something else…

      ↑↓ move · enter choose · esc cancel"
  `)
  for (const keys of ['2', '124', '3Green\r']) terminal.type(keys)
  await settled(terminal, 'Noted.')
  expect(model.results[0]?.text).toMention('One?\n→ Blue', 'Many?\n→ Red, Blue', 'Own?\n→ Green')
})

test("a server's form is filled in and checked", async ({ world }) => {
  const server = { command: process.execPath, args: [new URL('asking-server.mjs', import.meta.url).pathname] }
  const args = ['go', '--allowedTools', 'mcp__form', '--mcp-config', JSON.stringify({ mcpServers: { form: server } })]
  const { terminal, model } = await start(world, [call('mcp__form__ask'), say('Booked.')], {
    args,
    until: 'How many are coming?',
  })
  terminal.type('1many\r')
  expect(await terminal.waitFor('Expected')).toMention('form: guests')
  terminal.press('ctrl+u')
  terminal.type('4\r2')
  await settled(terminal, 'Booked.')
  expect(JSON.parse(model.results[0]?.text ?? '')).toEqual({
    action: 'accept',
    content: { guests: 4, seat: 'outside' },
  })
})

test('trust lists what would run, and later only what has changed', async ({ world }) => {
  world.home({ '.claude.json': {} })
  world.settings(hook('SessionStart', '', 'touch ran'))
  const { terminal } = await start(world, [say('Hi.')], { until: 'esc cancel', columns: 200 })
  expect(steady(world, dialogOn(terminal))).toMatchInlineSnapshot(`
    "  Trust this project?

      /project has config that runs code on this machine or grants access:

      - hook SessionStart: touch ran  .claude/settings.json:7

      › 1. Yes, trust it
        2. No

      ↑↓ move · enter choose · esc cancel"
  `)
  expect(world.exists('ran')).toBe(false)
  terminal.press('enter')
  await terminal.waitFor(IDLE)
  expect(world.exists('ran')).toBe(true)

  world.settings({ ...hook('SessionStart', '', 'touch ran'), permissions: { allow: ['Bash(curl *)'] } })
  await terminal.submit('hello')
  await terminal.waitFor('Trust these changes?')
  expect(dialogOn(terminal)).toMention('Bash(curl *)')
  expect(dialogOn(terminal)).not.toMention('touch ran')
  terminal.press('2')
  await settled(terminal, 'Hi.')
})

test('without trust nothing runs, and the program ends', async ({ world }) => {
  world.home({ '.claude.json': {} })
  world.settings(hook('SessionStart', '', 'touch ran'))
  const { terminal } = await start(world, [], { until: 'Trust this project?' })
  terminal.press('2')
  expect(await terminal.exited).toBe(1)
  expect(terminal.screen).toMention('reins trust')
  expect(world.exists('ran')).toBe(false)
})

test("a project's MCP server starts only if the user agrees", async ({ world }) => {
  world.files({ '.mcp.json': { mcpServers: { no: mcpServer('pidfile=no.pid'), yes: mcpServer() } } })
  const { terminal } = await start(world, [], { until: 'server "no"?' })
  terminal.press('2')
  await terminal.waitFor('server "yes"?')
  terminal.press('1')
  await terminal.waitFor(IDLE)
  await terminal.submit('/mcp')
  expect(await terminal.waitFor(/yes +connected · 6 tools · \d+ tokens/)).not.toMatch(/no +connected/)
  expect(world.exists('no.pid')).toBe(false)
})

test('the first run leads from no key to an answer, and the second needs nothing', async ({ world }) => {
  const env = { ANTHROPIC_API_KEY: undefined }
  const { terminal, model } = await start(world, [say('Welcome.')], { args: ['hello'], env, until: 'esc skip' })
  expect(dialogOn(terminal)).toMatchInlineSnapshot(`
    "  Where should the model come from?

      › 1. Anthropic      with an API key
        2. OpenAI         with an API key
        3. Google Gemini  with an API key
        4. OpenRouter     with an API key
        5. Ollama         already running on this machine
        6. LM Studio      already running on this machine
        7. No account     download an open model and run it here

      ↑↓ move · enter choose · esc skip"
  `)
  terminal.press('enter')
  await terminal.waitFor('Paste your Anthropic key')
  terminal.paste('secret-key')
  terminal.press('enter')
  await terminal.waitFor('Choose a model')
  terminal.press('enter')
  await settled(terminal, 'Welcome.')
  expect(model.requests[0]?.headers['x-api-key']).toBe('secret-key')
  expect(terminal.raw).not.toMention('secret-key')
  expect(statSync(world.homePath('.reins/keys.json')).mode & 0o777).toBe(0o600)
  await start(world, [], { env: { ...env, ANTHROPIC_BASE_URL: model.url }, args: ['again'], until: '● done' })
})

test('a question that is left unanswered fires the Notification hooks', async ({ world }) => {
  const toast = '\x1b]9;Come back\x07'
  world.settings(
    hook('Notification', 'permission_prompt', `cat > note.json; ${printJson({ terminalSequence: toast })}`),
  )
  const { terminal } = await start(world, [bash('touch made')], { args: ['go'], until: 'esc refuse' })
  await terminal.waitFor(() => terminal.raw.includes(toast))
  expect(world.json('note.json').message).toMention('Bash')
  expect(terminal.title).toBe('project · Reins (needs you)')
})

test('a key that is pressed twice answers only one of two waiting questions', async ({ world }) => {
  const script = [together(agent('general-purpose', 'FIRST'), agent('general-purpose', 'SECOND')), say('Over.')]
  const routes = { FIRST: [bash('touch a'), say('ok')], SECOND: [bash('touch b'), say('ok')] }
  const { model, terminal } = await start(world, script, { routes, args: ['go'], until: 'esc refuse' })
  await expect.poll(() => [model.seen.FIRST?.length, model.seen.SECOND?.length]).toEqual([1, 1])
  const [answered, waiting] = terminal.screen.includes('touch a') ? ['a', 'b'] : ['b', 'a']
  terminal.press('enter')
  await terminal.waitUntilGone(`\`touch ${answered}\``)
  terminal.press('enter')
  await terminal.waitFor(`\`touch ${waiting}\``)
  await expect.poll(() => world.exists(answered), { timeout: 10_000 }).toBe(true)
  expect(world.exists(waiting)).toBe(false)
  terminal.press('enter')
  await settled(terminal, 'Over.')
})

test('a prompt that is left idle fires the Notification hooks', async ({ world }) => {
  world.settings(hook('Notification', 'idle_prompt', 'cat > notified.json'))
  world.files({
    'haste.cjs':
      'const wait = setTimeout; globalThis.setTimeout = (run, ms, ...rest) => wait(run, ms === 60000 ? 50 : ms, ...rest)',
  })
  await start(world, [say('Done.')], { args: ['go'], env: { NODE_OPTIONS: `--require ${world.path('haste.cjs')}` } })
  await expect.poll(() => world.json('notified.json').notification_type, { timeout: 10_000 }).toBe('idle_prompt')
})

test('"always" also answers the waiting questions that it covers, and no others', async ({ world }) => {
  world.home({ 'notes/a': 'FIRST', 'notes/b': 'SECOND', 'other/c': 'THIRD' })
  const reads = together(...['notes/a', 'notes/b', 'other/c'].map((name) => read(world.homePath(name))))
  const { terminal, model } = await start(world, [reads, say('Finished.')], { args: ['go'], until: 'esc refuse' })
  expect(dialogOn(terminal)).toMention('notes/a')
  terminal.press('2')
  await expect.poll(() => dialogOn(terminal), { timeout: 20_000 }).toContain('other/c')
  terminal.press('1')
  await settled(terminal, 'Finished.')
  expect(model.results.map(({ text }) => text).join()).toMention('FIRST', 'SECOND', 'THIRD')
})
