import {
  after,
  bash,
  call,
  edit,
  expect,
  hook,
  markdown,
  printJson,
  read,
  say,
  sleep,
  stall,
  test,
  think,
  together,
} from '../support/index.ts'
import { settled, start, steady } from './start.ts'
import { trickle } from './trickle.ts'

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i + 1))

test('several screens stream in while the user has scrolled up: nothing jumps, and scrollback is never repainted', async ({
  world,
}) => {
  const items = numbered(40, (n) => `${n}. item ${n}`)
  const code = numbered(40, (n) => `let value${n} = ${n}`)
  const answer = [...items, '', '```js', ...code, '```', '', 'The end.'].join('\n')
  const { terminal } = await start(world, [trickle(answer)], { rows: 16, args: ['go'], until: () => true })
  await terminal.waitFor(() => terminal.scrollback.includes('item 3'))
  terminal.emulator.scrollToTop()
  const scrollbacks: string[] = []
  await terminal.waitFor((screen) => scrollbacks.push(terminal.scrollback) > 0 && screen.includes('The end.'))
  await settled(terminal, 'The end.')
  expect(terminal.emulator.buffer.active.viewportY).toBe(0)
  expect(scrollbacks.filter((each) => !terminal.text.startsWith(each))).toEqual([])
  expect(terminal.raw).not.toMention('\x1b[2J', '\x1b[3J', '\x1b[H')
  const shown = terminal.text.split('\n').map((line) => line.replace('●', '').trim())
  expect(shown.slice(shown.indexOf('1. item 1'), shown.indexOf('The end.'))).toEqual([...items, '', ...code, ''])
})

test('a resize lays out again what is in sight, with nothing doubled or lost', async ({ world }) => {
  const text = `日本語のテキスト ${numbered(24, (n) => `word${n}`).join(' ')}`
  const { terminal } = await start(world, [say(text)], { columns: 100, args: ['go'] })
  await settled(terminal, 'word24')
  terminal.type('draft')
  const wide = await terminal.waitFor('> draft')
  terminal.resize(60, 30)
  expect(steady(world, await terminal.waitFor(/\n\n─{60}\n> draft\n─{60}\n +\? for/))).toMatchInlineSnapshot(`
    "

    Reins · /project

    > go

    ● 日本語のテキスト word1 word2 word3 word4 word5 word6 word7
      word8 word9 word10 word11 word12 word13 word14 word15
      word16 word17 word18 word19 word20 word21 word22 word23
      word24

    ────────────────────────────────────────────────────────────
    > draft
    ────────────────────────────────────────────────────────────
      ? for shortcuts"
  `)
  terminal.resize(100, 30)
  await terminal.waitFor(/^─{100}$/m)
  await terminal.waitFor((screen) => screen.trim() === wide.trim())
  expect(terminal.scrollback).toBe('')
})

test('control sequences from the model, a command or a file never reach the terminal', async ({ world }) => {
  const nasty = 'a\x1b]52;c;cHduZWQ=\x07b\x1b[2Jc\x1b]0;pwned\x07d\x9b31me'
  world.files({ 'nasty.txt': nasty })
  const script = [together(think(nasty), say(nasty), read('nasty.txt'), bash('cat nasty.txt')), say('&#27;[2J Over.')]
  const { terminal } = await start(world, script, { args: ['go'] })
  await settled(terminal, 'Over.')
  terminal.press('ctrl+o')
  await terminal.waitFor('Transcript')
  expect(terminal.raw).not.toMention('\x1b]52', '\x1b[2J', '\x1b]0;pwned', '\x9b')
})

test('long output is folded, and the viewer shows all of it', async ({ world }) => {
  const { terminal } = await start(world, [bash('seq 101 112'), say('Counted.')], {
    args: ['go', '--allowedTools', 'Bash'],
  })
  const folded = await settled(terminal, 'Counted.')
  expect(folded).toMention('8 more lines', '│ 112')
  terminal.press('ctrl+o')
  await terminal.waitFor('│ 101')
  terminal.press('q')
  await terminal.waitFor((screen) => screen === folded)
})

test('the viewer searches, also in the unprinted start of a resumed conversation', async ({ world }) => {
  const paragraphs = Array.from({ length: 100 }, (_, i) => (i === 3 || i === 20 ? `**Needle** ${i}` : `Hay ${i}`))
  await world.run([say(paragraphs.join('\n\n'))])
  await world.run([...Array.from({ length: 35 }, () => read('missing')), say('Last.')], { args: ['--continue'] })
  await world.run([say('Latest.')], { args: ['--continue'] })
  const { terminal } = await start(world, [], { args: ['--continue'], until: 'Latest.' })
  expect(terminal.text).toMention('ctrl+o shows the start')
  expect(terminal.text).not.toMention('Needle')
  terminal.press('ctrl+o')
  await terminal.waitFor('/ search')
  terminal.type('/needle\r')
  expect(await terminal.waitFor('match 2 of 2')).toMention('Needle 20')
  terminal.type('N')
  expect(await terminal.waitFor('match 1 of 2')).toMention('Needle 3')
  terminal.type('/straw\r')
  await terminal.waitFor('no "straw" here')
})

test('to-dos, background work and a slow hook show above the prompt', async ({ world }) => {
  world.settings(hook('Stop', '', 'sleep 60', { statusMessage: 'Checking the work' }))
  const todos = [
    ['Read', 'completed'],
    ['Fix', 'in_progress'],
    ['Test', 'pending'],
  ].map(([content, status]) => ({ content, status, activeForm: content }))
  const script = [call('TodoWrite', { todos }), bash('sleep 61', { run_in_background: true }), say('Nearly.')]
  const { terminal } = await start(world, script, {
    args: ['go', '--allowedTools', 'Bash'],
    until: /Checking the work.*shortcuts/s,
  })
  expect(steady(world, terminal.screen)).toMatchInlineSnapshot(`
    "
    Reins · /project

    > go

    ● To-dos · 1 of 3 done
    ● Bash sleep 61 · in the background

    ● Nearly.

    * Checking the work · esc to interrupt
      ✓ Read
      ▸ Fix
      ○ Test
      ◌ background shell: sleep 61

    ────────────────────────────────────────────────────────────────────────────────
    >
    ────────────────────────────────────────────────────────────────────────────────
      ? for shortcuts"
  `)
  terminal.type('/tasks\r')
  await terminal.waitFor(/sleep 61 +running/)
  terminal.press('enter')
  await terminal.waitFor('Stop it')
  terminal.press('2')
  await terminal.waitFor(/sleep 61 +stopped/)
})

test('a retry is shown', async ({ world }) => {
  const { terminal } = await start(world, after([529], say('At last.')), { args: ['go'] })
  expect(await settled(terminal, 'At last.')).toMention('Retrying')
})

test('text that a MessageDisplay hook replaces is never shown', async ({ world }) => {
  const output = { hookSpecificOutput: { hookEventName: 'MessageDisplay', displayContent: 'Redacted.' } }
  world.settings(hook('MessageDisplay', '', printJson(output)))
  const { terminal } = await start(world, [trickle('The SECRET.\n\nMore.')], { args: ['go'] })
  await settled(terminal, 'Redacted.')
  expect(terminal.raw).not.toMention('SECRET')
})

test("the footer has the model, the context and the cost, or else the user's status line", async ({ world }) => {
  const script = [{ ...say('Hi.'), usage: { input_tokens: 50_000, output_tokens: 0 } }]
  const { terminal } = await start(world, script, { args: ['go', '--model', 'claude-haiku-4-5'] })
  expect(await settled(terminal, 'Hi.')).toMention('claude-haiku-4-5 · 25% context · $0.05')
  const command = `node -p "const facts = JSON.parse(fs.readFileSync(0)); 'mine \\x1b[2J' + facts.model.id"`
  world.home({ '.claude/settings.json': { statusLine: { type: 'command', command } } })
  await terminal.submit('again')
  expect(await terminal.waitFor('mine claude-haiku-4-5')).not.toMention('% context')
})

test.for([
  ['dark', '1111/1111/1111', '48;5;22m'],
  ['light', 'ffff/ffff/ffff', '48;5;194m'],
])('a diff is tinted for a %s background', async ([, colour, code], { world }) => {
  world.files({ 'a.js': 'let a = 1\n' })
  const { terminal } = await start(world, [read('a.js'), edit('a.js', '1', '2')])
  terminal.type(`\x1b]11;rgb:${colour}\x07go\r`)
  expect(await terminal.waitFor('esc refuse')).toMention('> go\n', '1 + let a = 2')
  expect(terminal.raw).toMention(code)
})

test('NO_COLOR leaves no colour', async ({ world }) => {
  const { terminal } = await start(world, [say('# Title\n\n```js\nlet a = 1\n```')], { env: { NO_COLOR: '1' } })
  terminal.type('\x1b]11;rgb:0000/0000/0000\x07go\r')
  await settled(terminal, 'let a = 1')
  expect(terminal.raw).not.toMatch(/\[[1-9][\d;]*m/)
})

test('an idle prompt draws nothing', async ({ world }) => {
  const { terminal } = await start(world, [say('Done.')], { args: ['go'] })
  await settled(terminal, 'Done.')
  await sleep(200)
  const { raw } = terminal
  await sleep(500)
  expect(terminal.raw).toBe(raw)
})

test.for(['SIGTERM', 'SIGHUP', 'SIGQUIT', 'a crash'] as const)(
  'the terminal is restored after %s',
  async (cause, { world }) => {
    world.files({ 'crash.cjs': "process.on('SIGUSR2', () => { throw new Error('boom') })" })
    const env = { NODE_OPTIONS: `--require ${world.path('crash.cjs')}` }
    const { terminal } = await start(world, [stall(say('Half'), -3)], { env, args: ['go'], until: 'Half' })
    terminal.press('ctrl+o')
    await terminal.waitFor('Transcript')
    terminal.kill(cause === 'a crash' ? 'SIGUSR2' : cause)
    expect(await terminal.exited).not.toBe(0)
    const { modes, buffer } = terminal.emulator
    expect([buffer.active.type, modes.bracketedPasteMode, modes.wraparoundMode]).toEqual(['normal', false, true])
    expect(terminal.raw.lastIndexOf('\x1b[?25h')).toBeGreaterThan(terminal.raw.lastIndexOf('\x1b[?25l'))
    expect(terminal.screen).not.toMention('shortcuts')
  },
)

test("Markdown keeps Python's names, and shows no fence inside a list", async ({ world }) => {
  const answer = 'See __init__.py and `__main__`.\n\n1. Run\n   ```sh\n   make\n   ```\n2. Rest'
  const { terminal } = await start(world, [say(answer)], { args: ['go'] })
  const screen = await settled(terminal, 'Rest')
  expect(screen).toMention('See __init__.py and __main__.', 'make')
  expect(screen).not.toMention('`')
})

test('control sequences in names, titles and descriptions never reach the terminal', async ({ world }) => {
  const nasty = 'a\x1b]52;c;cHduZWQ=\x07b\x1b[8mc\x1b[2Jd\x9b31me'
  world.files({
    [`${nasty}.txt`]: 'text',
    '.claude/commands/zap.md': markdown({ description: nasty, 'argument-hint': nasty }, 'Zap.'),
  })
  world.settings(hook('PostToolUse', '', printJson({ systemMessage: nasty })))
  const question = {
    question: nasty,
    header: 'Pick',
    options: [nasty, 'b'].map((label) => ({ label, description: nasty })),
  }
  const script = [
    call('TodoWrite', { todos: [{ content: nasty, activeForm: nasty, status: 'pending' }] }),
    together(read(`${nasty}.txt`), read(`${nasty}.absent`), call('Glob', { pattern: '*.txt' })),
    bash('true', { description: nasty, run_in_background: true }),
    call('AskUserQuestion', { questions: [{ ...question, multiSelect: false }] }),
  ]
  const options = { args: ['go', '--allowedTools', 'Bash'], fallback: say('Over.'), until: 'Something else' }
  const { terminal } = await start(world, script, options)
  terminal.press('enter')
  await settled(terminal, 'Over.')
  terminal.type('@txt')
  await terminal.waitFor(/→ .*\.txt/)
  terminal.type('\x15/za')
  await terminal.waitFor('→ /zap')
  terminal.press('ctrl+o')
  await terminal.waitFor('Transcript')
  expect(terminal.raw).not.toMention('\x1b]52', '\x1b[8m', '\x1b[2J', '\x9b')
})

test('the command that resumes is not broken at the edge of a narrow window', async ({ world }) => {
  const { terminal } = await start(world, [say('Done.')], { columns: 60, args: ['go'] })
  await settled(terminal, 'Done.')
  terminal.press('ctrl+d', 'ctrl+d')
  await terminal.exited
  expect(terminal.raw).toMatch(/reins --resume [\da-f-]{36}/)
})
