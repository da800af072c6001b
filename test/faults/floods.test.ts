// More output than memory should hold. The quick size is still above the bound, so that holding all of it fails.
import { truncateSync } from 'node:fs'
import { Readable } from 'node:stream'
import { describe } from 'vitest'
import { ALLOW, configure, httpServer, use } from '../mcp/support/servers.ts'
import { bash, call, edit, expect, hook, read, say, test, type World, write } from '../support/index.ts'
import { settled, start } from '../terminal/start.ts'
import { here, LONG, ON_LINUX, report, watchMemory } from './support.ts'

const SIZE_MIB = LONG ? 1024 : 320
const MAX_PEAK_MIB = 300
const MAX_REQUEST_BYTES = 300_000
const FLOOD = `yes 'a line of output' | head -c ${SIZE_MIB}M`
const ONE_LINE = `yes ${'x'.repeat(4000)} | tr -d '\\n' | head -c ${SIZE_MIB}M`
const COMMANDS = Object.entries({ lines: FLOOD, 'one line': ONE_LINE })

/** Runs a task that must end well, within the bounds on memory and on what the model is sent. */
async function bounded(world: World, what: string, ...task: Parameters<World['run']>) {
  const peak = watchMemory(world)
  const run = await world.run(...task)
  report(`${SIZE_MIB} MiB, ${what}: peak ${peak()} MiB, ${run.result?.duration_ms} ms`)
  expect(run.code).toBe(0)
  expect(peak()).toBeLessThan(MAX_PEAK_MIB)
  expect(run.requests.at(-1)?.bytes).toBeLessThan(MAX_REQUEST_BYTES)
  expect(run.stdout.length + run.stderr.length).toBeLessThan(MAX_REQUEST_BYTES)
  return run
}

describe.runIf(ON_LINUX)('memory stays bounded', () => {
  test.for(COMMANDS)('when a command prints %s', async ([kind, flood], { world }) => {
    const run = await bounded(world, `command, ${kind}`, [bash(`${flood}; echo THE_END`)], { allow: 'Bash' })
    expect(run.results[0]?.text).toMention('THE_END', 'first 64 MiB')
  })

  test.for(COMMANDS)('when the terminal shows a command that prints %s', async ([kind, flood], { world }) => {
    const peak = watchMemory(world)
    const args = ['go', '--allowedTools', 'Bash']
    const { terminal } = await start(world, [bash(flood), say('Finished.')], { args })
    await settled(terminal, 'Finished.')
    terminal.type('/exit\r')
    expect(await terminal.exited).toBe(0)
    report(`${SIZE_MIB} MiB, command in the terminal, ${kind}: peak ${peak()} MiB`)
    expect(peak()).toBeLessThan(MAX_PEAK_MIB)
  })

  test('when a guard floods both of its streams, and it still blocks', async ({ world }) => {
    world.settings(hook('PreToolUse', 'Write', `${FLOOD}; ${FLOOD} >&2; exit 2`))
    await bounded(world, 'guard, both streams', [write('made')], { allow: 'Write' })
    expect(world.exists('made')).toBe(false)
  })

  test('when a hook floods the context', async ({ world }) => {
    world.settings(hook('UserPromptSubmit', '', FLOOD))
    await bounded(world, 'hook context')
  })

  test.for([
    ['answer', '32 MB'],
    ['log', 'log {'],
    ['stderr', 'stderr {'],
  ])('when an MCP server floods its %s', async ([tool, outcome], { world }) => {
    configure(world, { s: { command: process.execPath, args: [here('flood-server.mjs')] } })
    const run = await bounded(world, `MCP ${tool}`, [use(tool, { size: SIZE_MIB }), use('echo')], ALLOW)
    expect(run.results.map((result) => result?.text)).toEqual([expect.stringContaining(outcome), 'echo {}'])
  })

  test.for(['application/json', 'text/event-stream'])('when an MCP server floods as %s', async (type, { world }) => {
    const { entry } = await httpServer(world, ({ message }, response) => {
      if (message.params?.name !== 'flood') return false
      response.writeHead(200, { 'content-type': type }).write('data: ')
      return Readable.from(Array(SIZE_MIB).fill(Buffer.alloc(2 ** 20, 'x'))).pipe(response)
    })
    configure(world, { s: entry })
    const run = await bounded(world, `MCP ${type}`, [use('flood'), use('echo')], ALLOW)
    expect(run.results.map((result) => result?.text)).toEqual([expect.stringContaining('32 MB'), 'echo {}'])
  })

  test('when a huge file and a FIFO are mentioned, imported, read, searched and changed', async ({ world }) => {
    world.files({ huge: 'a line\n'.repeat(2000), 'CLAUDE.md': 'See @huge and @pipe' })
    truncateSync(world.path('huge'), SIZE_MIB * 2 ** 20)
    world.sh('mkfifo pipe')
    const script = [
      read('huge', { offset: 2000, limit: 2 }),
      call('Grep', { pattern: 'absent' }),
      bash('touch made'),
      edit('huge', 'a line', 'b'),
      write('huge'),
      read('pipe'),
      edit('pipe', 'a', 'b'),
      write('pipe'),
      call('Grep', { pattern: 'absent', path: 'pipe' }),
    ]
    const run = await bounded(world, 'file', script, { prompt: 'see @huge and @pipe', allow: 'Bash,Edit,Write' })
    const outcomes = ['2000\ta line', 'No ', '', '64 MiB', '64 MiB', 'FIFO', 'FIFO', 'FIFO', 'FIFO']
    expect(run.results.map((result) => result?.text)).toEqual(outcomes.map((text) => expect.stringContaining(text)))
  })
})
