// Kills, closed pipes and crowds. REINS_FAULT_ROUNDS sets how many kills, and REINS_FAULT_SEED picks other moments.

import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { projectName, transcriptIds, transcriptText, until } from '../engine/transcripts.ts'
import { bash, expect, parseJsonLines, read, say, sleep, test, type World, write } from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { LONG, report } from './support.ts'

const ROUNDS = Number(process.env.REINS_FAULT_ROUNDS ?? (LONG ? 200 : 12))
const SEED = Number(process.env.REINS_FAULT_SEED ?? 1)
const versionOf = (step: number) => `${step}\n`.repeat(100_000)
const draftsIn = (world: World) => readdirSync(world.dir).filter((name) => name.startsWith('.reins'))

test('after SIGKILL at any moment, nothing acknowledged is missing and no file is half-written', {
  timeout: ROUNDS * 20_000,
}, async ({ world }) => {
  const file = world.path('data.txt')
  const steps = [1, 2, 3].flatMap((i) => [
    read(file, { limit: 1 }),
    bash('rm data.txt'),
    write(file, versionOf(i)),
    write(file, versionOf(i + 1)),
    bash(`echo STEP_${i}`),
  ])
  const moments = fc.sample(fc.tuple(fc.nat(steps.length - 1), fc.nat(25)), {
    seed: SEED,
    numRuns: ROUNDS,
    unbiased: true,
  })
  let littered = 0
  for (const [step, delayMs] of moments) {
    world.files({ 'data.txt': versionOf(0) })
    const id = randomUUID()
    const model = await world.serve(steps)
    const args = [
      '-p',
      'THE_PROMPT',
      '--session-id',
      id,
      '--allowedTools',
      'Bash,Edit',
      '--output-format',
      'stream-json',
    ]
    const killed = await world.exec(args, {
      env: model.env,
      async drive(child) {
        child.stdin.end()
        while (model.requests.length <= step && child.exitCode === null) await sleep(1)
        await sleep(delayMs)
        child.kill('SIGKILL')
      },
    })
    const printed = parseJsonLines(killed.stdout.slice(0, killed.stdout.lastIndexOf('\n') + 1))
    const acknowledged = printed.filter(({ type }) => type === 'assistant' || type === 'user')
    expect(transcriptText(world, id)).toMention('THE_PROMPT', ...acknowledged.map(({ uuid }) => uuid))
    if (world.exists(file)) expect([0, 1, 2, 3, 4].some((i) => world.read(file) === versionOf(i))).toBe(true)
    // A draft starts beside its file, and moves away before anything is written to it.
    expect(draftsIn(world).filter(world.read)).toEqual([])
    littered += draftsIn(world).length

    const resumed = await world.run([write(`${id}.txt`), say('back')], { args: ['--resume', id], allow: 'Write' })
    expect(draftsIn(world)).toEqual([])
    expect([resumed.result.result, resumed.result.session_id]).toEqual(['back', id])
    const callIds = acknowledged.flatMap(({ message }) => message.content.flatMap((block) => block.id ?? []))
    expect(JSON.stringify(resumed.requests[0].body)).toMention('THE_PROMPT', ...callIds)
  }
  report(`${ROUNDS} kills: nothing lost; ${littered} left an empty draft until the next edit`)
})

test('an edit clears away the drafts of a process that has ended, and no other file', async ({ world }) => {
  const [abandoned, inUse] = [world.sh('echo $$').trim(), process.pid].map((pid) => `.reins-${pid}-abc.tmp`)
  world.files({ [abandoned]: 'half', [inUse]: 'half', '.reins-notes.tmp': 'mine' })
  await world.run([write('a.txt')], { allow: 'Write' })
  expect(draftsIn(world).sort()).toEqual([inUse, '.reins-notes.tmp'])
})

test('a home that cannot be written to is named once, and the task is done', async ({ world }) => {
  world.home({ 'plain-file': '' })
  const env = { REINS_HOME: world.homePath('plain-file/reins') }
  const run = await world.run([bash('seq 100000; touch made'), say('answer')], { allow: 'Bash', env })
  expect([run.code, run.result.result, world.exists('made')]).toEqual([0, 'answer', true])
  expect(run.stderr.match(/not being saved/g)).toHaveLength(1)
})

test('a disk that fills up is named, and what was saved before still opens', async ({ world }) => {
  const id = randomUUID()
  const unlimited = world.cli
  // A limit on file size fails writes as a full disk does, part of the way through a line.
  world.cli = ['/bin/bash', '-c', 'trap "" XFSZ; ulimit -f 24; exec "$@"', 'bash', ...unlimited]
  const run = await world.run([say('long '.repeat(10_000))], { prompt: 'SAVED_PROMPT', args: ['--session-id', id] })
  world.cli = unlimited
  expect(run.code).toBe(0)
  expect(run.stderr).toMention('not being saved')
  expect((await world.run([], { args: ['--resume', id] })).first).toMention('SAVED_PROMPT')
})

test('a closed stdout ends the run and its children, without a stack trace', async ({ world }) => {
  let program
  const hangUp = async () => {
    await until(() => world.exists('pid') && world.read('pid'))
    program.stdout.destroy()
    return bash('echo more')
  }
  const model = await world.serve([bash('echo $$ > pid; exec sleep 60', { run_in_background: true }), hangUp], {
    fallback: bash('sleep 0.1'),
  })
  const drive = (child) => {
    program = child
    child.stdin.end()
  }
  const exit = await world.exec(['-p', 'go', '--allowedTools', 'Bash', '--output-format', 'stream-json'], {
    env: model.env,
    drive,
  })
  expect([exit.code, exit.stderr]).toEqual([141, ''])
  await until(() => !isAlive(world.read('pid')))
})

test('twenty processes on one project each keep their own conversation', async ({ world }) => {
  const runs = await Promise.all(
    Array.from({ length: 20 }, (_, i) => world.run([bash(`touch f${i}`), say(`ANSWER_${i}_`)], { allow: 'Bash' })),
  )
  expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(20).fill([0, '']))
  expect(transcriptIds(world)).toHaveLength(20)
  for (const [i, { result }] of runs.entries())
    expect(transcriptText(world, result.session_id).match(/ANSWER_\d+_/g)).toEqual([`ANSWER_${i}_`])
})

test('a conversation of 10,000 turns resumes whole', async ({ world }) => {
  const id = randomUUID()
  const entry = (i: number) => {
    const role = i % 2 ? 'assistant' : 'user'
    return JSON.stringify({
      type: role,
      uuid: `m${i}`,
      parentUuid: i ? `m${i - 1}` : null,
      message: { id: `m${i}`, role, content: `line ${i}` },
    })
  }
  world.home({
    [`.reins/projects/${projectName(world)}/${id}.jsonl`]: `${Array.from({ length: 20_000 }, (_, i) => entry(i)).join('\n')}\n`,
  })
  expect((await world.run([], { args: ['--resume', id] })).requests[0].body.messages).toHaveLength(20_001)
})

test("a symlinked home of Reins's own resumes in place", async ({ world }) => {
  mkdirSync(world.homePath('elsewhere'))
  symlinkSync(world.homePath('elsewhere'), world.homePath('.reins'))
  const { result } = await world.run()
  expect((await world.run([], { args: ['--continue'] })).result.session_id).toBe(result.session_id)
})
