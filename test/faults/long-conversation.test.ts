// Thousands of turns in one process. Times are reported, never asserted: they depend on the machine.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { transcriptPath } from '../engine/transcripts.ts'
import { expect, onJson, read, say, sendJson, test, textOf, userMessage, type World } from '../support/index.ts'
import { startModelServer } from '../support/model/server.ts'
import { LONG, ON_LINUX, report, watchMemory } from './support.ts'

const TURNS = LONG ? 10_000 : 300
const STRETCH = TURNS / 10
const MAX_KIB_PER_TURN = 20
const MAX_BASE_MIB = 130

/** Unlike the scripted model, it keeps no request but the latest. It reads a file in every tenth turn. */
async function forgetfulModel(world: World) {
  const model = { messages: 0, problems: [] as string[] }
  const { url, close } = await startModelServer({
    next({ body }) {
      model.messages = body.messages.length
      return /Question \d*5$/.test(textOf(body.messages.at(-1).content)) ? read('a.txt') : say('An answer.')
    },
    onProblem: (problem) => model.problems.push(problem),
  })
  world.defer(close)
  return Object.assign(model, { env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'test-key' } })
}

/** The program's own processor time, which leaves out the model's and the machine's other work. */
function cpuMs(pid?: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15)
  return (Number(user) + Number(system)) * 10
}

test.runIf(ON_LINUX).for([STRETCH, TURNS])(
  'a conversation of %i turns stays small in memory, and resumes whole',
  { timeout: 1_800_000 },
  async (turns, { world }) => {
    world.files({ 'a.txt': 'text' })
    const id = randomUUID()
    const messages = 2 * (turns + turns / 10)
    const model = await forgetfulModel(world)
    const peak = watchMemory(world)
    const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json']
    const child = world.spawn(['-p', '--session-id', id, ...streams], { env: model.env })
    const cpuAfter: number[] = []
    onJson(child, ({ type }) => {
      if (type !== 'result') return
      if (cpuAfter.push(cpuMs(child.pid)) === turns) child.stdin.end()
      else sendJson(child, userMessage(`Question ${cpuAfter.length}`))
    })
    sendJson(child, userMessage('Question 0'))
    await once(child, 'close')
    const measured = STRETCH / 2
    const perTurn = (cpuAfter[turns - 1] - cpuAfter[turns - 1 - measured]) / measured
    const bytes = statSync(transcriptPath(world, id)).size
    report(`${turns} turns: ${perTurn} ms of CPU a turn at the end, peak ${peak()} MiB, transcript of ${bytes} bytes`)
    expect([child.exitCode, model.messages, model.problems]).toEqual([0, messages - 1, []])
    expect(peak()).toBeLessThan(MAX_BASE_MIB + (turns * MAX_KIB_PER_TURN) / 1024)

    const startedAt = performance.now()
    const resumed = await world.exec(['-p', 'go', '--resume', id], { env: model.env })
    report(
      `${turns} turns: resumed and answered in ${Math.round(performance.now() - startedAt)} ms, peak ${peak()} MiB`,
    )
    expect([resumed.code, model.messages]).toEqual([0, messages + 1])
  },
)
