import { bash, expect, markdown, mcpServer, read, say, stall, test, together } from '../support/index.ts'
import { Terminal } from '../support/terminal.ts'
import { gate, settled, start } from './start.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

test('the prompt takes keys while the session is still opening', async ({ world }) => {
  world.settings({
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'until [ -e go ]; do sleep 0.05; done' }] }] },
  })
  const model = await world.serve([say('Heard you.')])
  const terminal = new Terminal(world, [], { env: model.env })
  await terminal.waitFor('>')
  terminal.type('early words\rnext draft')
  await terminal.waitFor('> next draft')
  world.files({ go: '' })
  expect(await settled(terminal, 'Heard you.')).toMention('> next draft')
  expect(model.first).toMention('early words')
})

test('every key for a new line makes one, and a large paste arrives whole, tabs included', async ({ world }) => {
  const { terminal, model } = await start(world, [say('Got it.')])
  const pasted = Array.from({ length: 500 }, (_, i) => `\trow ${i}`).join('\n')
  terminal.type('a\\\rb\nc')
  terminal.press('shift+enter', 'alt+enter')
  terminal.paste(pasted)
  await terminal.waitFor('[paste #1 +500 lines]')
  terminal.press('enter')
  await settled(terminal, 'Got it.')
  expect(model.first).toMention(`a\nb\nc\n\n${pasted}`)
})

test('history outlasts the session, and can be searched', async ({ world }) => {
  const first = await start(world, [say('One.'), say('Two.')])
  await first.terminal.submit('rename the parser')
  await settled(first.terminal, 'One.')
  await first.terminal.submit('add a test')
  await settled(first.terminal, 'Two.')
  const { terminal } = await start(world)
  terminal.press('up')
  await terminal.waitFor('> add a test')
  terminal.press('ctrl+r')
  terminal.type('parser\r')
  expect(await terminal.waitFor('> rename the parser')).not.toMention('add a test')
})

test('commands complete with their hint and origin', async ({ world }) => {
  world.files({
    '.claude/commands/deploy.md': markdown(
      { description: 'Ship it', 'argument-hint': '<stage>' },
      'Deploy to $ARGUMENTS',
    ),
  })
  const { terminal, model } = await start(world, [say('Shipped.')])
  terminal.type('/dep')
  await terminal.waitFor(/\/deploy +<stage> · project · Ship it/)
  terminal.type('\tstaging\r')
  await settled(terminal, 'Shipped.')
  expect(model.first).toMention('Deploy to staging')
})

test('Enter runs what was typed, not what an older list had selected', async ({ world }) => {
  const { terminal } = await start(world)
  terminal.type('/')
  await terminal.waitFor('/help')
  terminal.type('cost\r')
  expect(await settled(terminal, 'Total cost')).not.toMention('Keys')
})

test('files, agents and resources complete after @', async ({ world }) => {
  world.files({ 'src/my notes/plan.md': 'PLAN_BODY', 'dist/plan.md': '', '.gitignore': 'dist' })
  const args = ['--mcp-config', JSON.stringify({ mcpServers: { s: mcpServer() } })]
  const { terminal, model } = await start(world, [say('Ready.'), say('Read.')], {
    args: ['go', ...args],
    until: 'Ready.',
  })
  terminal.type('@plnmd')
  expect(await terminal.waitFor('src/my notes/plan.md')).not.toMention('dist/')
  terminal.type('\t@agent-Exp')
  await terminal.waitFor('→ agent-Explore')
  terminal.type('\t@s:')
  await terminal.waitFor('→ s:note://one')
  terminal.type('\t\r')
  await settled(terminal, 'Read.')
  expect(model.last).toMention('PLAN_BODY', 'RESOURCE_BODY', 'agent type "Explore"')
})

test('a path that leads out of the project completes a folder at a time', async ({ world }) => {
  world.home({ 'notes/today.md': 'TODAY_BODY' })
  const { terminal, model } = await start(world, [say('Read.')])
  terminal.type('@~/not')
  await terminal.waitFor('→ ~/notes/')
  terminal.type('\tto')
  await terminal.waitFor('→ ~/notes/today.md')
  terminal.type('\t\r')
  await settled(terminal, 'Read.')
  expect(model.first).toMention('TODAY_BODY')
})

test('a chosen folder is listed, and Enter sends a mention that needs no completing', async ({ world }) => {
  world.files({ 'src/a.ts': 'A_BODY', 'src/a.tsx': 'X_BODY' })
  const { terminal, model } = await start(world, [say('First.'), say('Second.'), say('Third.')])
  terminal.type('@sr')
  await terminal.waitFor(/→ src\/$/m)
  terminal.press('tab')
  await terminal.waitFor('→ src/a.ts')
  terminal.press('enter')
  await settled(terminal, 'First.')
  expect(model.last).not.toMention('_BODY')
  terminal.type('@src/a.ts')
  await terminal.waitFor(/> @src\/a\.ts\n─+\n +→ src\/a\.ts$/m)
  terminal.press('enter')
  await settled(terminal, 'Second.')
  expect(model.last).toMention('A_BODY')
  terminal.type('@src/a.ts')
  await terminal.waitFor(/> @src\/a\.ts\n─+\n +→ src\/a\.ts$/m)
  terminal.press('down', 'enter', 'enter')
  await settled(terminal, 'Third.')
  expect(model.last).toMention('X_BODY')
})

test('Tab completes a path in a ! command, as text and nothing more', async ({ world }) => {
  world.files({ 'logs/a $(touch ran) b.txt': 'LOG_BODY' })
  const { terminal, model } = await start(world, [say('Seen.')])
  terminal.type('!\r!cat lo\t')
  await terminal.waitFor('> !cat logs/')
  terminal.press('tab')
  await terminal.waitFor('b.txt')
  terminal.press('enter')
  await settled(terminal, 'Seen.')
  expect(model.first).toMention('LOG_BODY')
  expect(world.exists('ran')).toBe(false)
})

test('Enter in the list of a ! command picks the marked path, and runs nothing', async ({ world }) => {
  world.files({ 'logs/a.txt': '', 'logs/b.txt': '' })
  const { terminal } = await start(world, [say('Seen.')])
  terminal.type('!rm -r logs/\t')
  await terminal.waitFor('→ logs/a.txt')
  terminal.press('enter')
  await terminal.waitFor('> !rm -r logs/a.txt', 10_000)
  terminal.press('enter')
  await settled(terminal, 'Seen.')
  expect(['logs/a.txt', 'logs/b.txt'].map(world.exists)).toEqual([false, true])
})

test('a task for /plan waits like any prompt, and comes back on Esc', async ({ world }) => {
  const { terminal } = await start(world, [stall(say('Thinking aloud'))], { args: ['go'], until: 'Thinking aloud' })
  await terminal.submit('/plan the migration')
  await terminal.waitFor('after this turn > the migration')
  terminal.press('escape')
  expect(await settled(terminal, 'Interrupted')).toMention('\n> the migration')
})

test('Esc interrupts also when it is pressed twice in a hurry', async ({ world }) => {
  const { terminal } = await start(world, [stall(say('Thinking aloud'))], { args: ['go'], until: 'Thinking aloud' })
  terminal.press('escape', 'escape')
  expect(await terminal.waitUntilGone('esc to interrupt')).toMention('Interrupted')
})

test('a dropped image is attached', async ({ world }) => {
  world.files({ 'my shot.png': Buffer.from(PIXEL, 'base64') })
  const { terminal, model } = await start(world, [say('Seen.')])
  terminal.paste(world.path('my shot.png').replace(' ', '\\ '))
  terminal.type('look\r')
  await settled(terminal, 'Seen.')
  expect(JSON.stringify(model.requests[0]?.body.messages)).toMention(PIXEL)
})

test('the external editor gets the draft and gives it back', async ({ world }) => {
  const { terminal } = await start(world, [], { env: { EDITOR: 'sed -i.old s/rough/polished/' } })
  terminal.type('a rough draft')
  terminal.press('ctrl+g')
  expect(await terminal.waitFor('> a polished draft')).not.toMention('rough')
})

test('! runs a command without asking, and the model sees its output', async ({ world }) => {
  const { terminal, model } = await start(world, [say('Forty-two.')])
  await terminal.submit('!echo $((6 * 7))')
  expect(await settled(terminal, 'Forty-two.')).toMention('│ 42')
  expect(model.first).toMention('\n42')
})

test('# adds a line to the chosen CLAUDE.md, in its own line endings', async ({ world }) => {
  world.files({ 'CLAUDE.md': '# Notes\r\n- old' })
  const { terminal, model } = await start(world)
  terminal.type('# use pnpm\r1')
  await terminal.waitFor('Saved to CLAUDE.md.')
  expect(world.read('CLAUDE.md')).toBe('# Notes\r\n- old\r\n- use pnpm\r\n')
  terminal.type('# only mine\r2')
  await terminal.waitFor('Saved to CLAUDE.local.md.')
  expect(world.sh('git status --short')).toBe('?? CLAUDE.md\n')
  expect(model.requests).toEqual([])
})

test('while the agent works, Enter steers the turn and Tab waits for its end', async ({ world }) => {
  world.files({ 'a.txt': 'text' })
  const held = gate()
  const { terminal, model } = await start(
    world,
    [held.before(read('a.txt')), say('First done.'), say('Second done.')],
    { args: ['go'], until: 'esc to interrupt' },
  )
  terminal.type('QUEUED\tSTEERED\r')
  await terminal.waitFor(/after this turn > QUEUED\n +next step > STEERED/)
  held.open()
  expect(await settled(terminal, 'Second done.')).toMatch(/Read a.txt.*> STEERED.*First done.*> QUEUED/s)
  expect(model.requests.map(({ text }) => /STEERED.*QUEUED|STEERED/s.exec(text)?.[0].endsWith('QUEUED'))).toEqual([
    undefined,
    false,
    true,
  ])
})

test('Esc interrupts a command, returns what was waiting, and leaves a valid conversation', async ({ world }) => {
  const { terminal, model } = await start(world, [bash('echo started; sleep 60'), say('Carrying on.')], {
    args: ['go', '--allowedTools', 'Bash'],
    until: '│ started',
  })
  terminal.type('never mind\r')
  await terminal.waitFor('next step > never mind')
  terminal.press('escape')
  expect(await settled(terminal, 'Interrupted.')).toMatch(/─\n> never mind\n─/)
  expect(model.requests).toHaveLength(1)
  terminal.press('enter')
  await settled(terminal, 'Carrying on.')
})

test('calls that an interruption kept from running take one row each', async ({ world }) => {
  const args = ['go', '--allowedTools', 'Bash']
  const script = [together(bash('touch a; sleep 60'), bash('touch b'), bash('touch c'))]
  const { terminal } = await start(world, script, { args, until: '○ Bash touch a' })
  terminal.press('escape')
  expect(await settled(terminal, 'Interrupted')).toMention('× Bash touch b · not run\n× Bash touch c · not run')
})

test('Ctrl+C interrupts a reply, then clears the draft, and twice in a row exits', async ({ world }) => {
  const { terminal } = await start(world, [stall(say('Half an answer'), -3)], { args: ['go'], until: 'Half an answer' })
  terminal.press('ctrl+c')
  expect(await terminal.waitFor('Interrupted.')).toMention('Half an answer')
  terminal.type('draft')
  await terminal.waitFor('> draft')
  terminal.press('ctrl+c')
  await terminal.waitUntilGone('> draft')
  terminal.press('ctrl+c', 'ctrl+c')
  expect(await terminal.exited).toBe(0)
})

test('Ctrl+B sends a running command to the background, and its end is reported', async ({ world }) => {
  const script = [bash('echo started; until [ -e go ]; do sleep 0.05; done'), say('Meanwhile.')]
  const { terminal, model } = await start(world, script, { args: ['go', '--allowedTools', 'Bash'], until: '│ started' })
  terminal.press('ctrl+b')
  expect(await settled(terminal, 'Meanwhile.')).toMention('background shell')
  expect(model.results[0]?.text).toMention('background')
  world.files({ go: '' })
  await terminal.waitFor('Background task completed')
})
