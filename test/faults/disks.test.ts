// A disk that is really full, or really read-only: a small tmpfs in a mount namespace of the test's own.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { describe } from 'vitest'
import { configure, scriptedServer, use } from '../mcp/support/servers.ts'
import { bash, edit, expect, hook, read, say, test, type World, write } from '../support/index.ts'
import { stateOf, turn, undo } from '../undo/support.ts'

const DISK_BYTES = 8 * 2 ** 20
const ANYTHING = { allow: 'Bash,Edit,Write,mcp__s' }
const mayMount = spawnSync('unshare', ['-rm', 'nsenter', '--version']).status === 0
const mounted = test.runIf(mayMount)

/** Moves the folder onto a small disk, for every later run. `path` reaches into that disk from the test. */
async function smallDisk(world: World, folder: string) {
  const copy = fs.mkdtempSync(`${world.root}/copy-`)
  const mount = `cp -a "$1/." "$2" && mount -t tmpfs -o size=${DISK_BYTES} small "$1" && cp -a "$2/." "$1"`
  const holder = spawn('unshare', ['-rm', 'sh', '-c', `${mount} && echo mounted && read _`, 'sh', folder, copy])
  world.defer(() => holder.stdin.end())
  expect(String(await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]))).toBe('mounted\n')
  const enter = ['-t', `${holder.pid}`, '-U', '-m', '--preserve-credentials']
  world.cli = ['nsenter', ...enter, 'sh', '-c', 'cd "$0" && exec "$@"', world.dir, ...world.cli]
  const path = (name = '') => `/proc/${holder.pid}/root${folder}/${name}`
  return {
    path,
    fill: () => expect(() => fs.writeFileSync(path('filler'), Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC'),
    free: () => fs.rmSync(path('filler')),
    freeze: () => expect(spawnSync('nsenter', [...enter, 'mount', '-o', 'remount,bind,ro', folder]).status).toBe(0),
  }
}

describe.for([
  ['full', 'fill', 'no space left'],
  ['read-only', 'freeze', 'read-only file system'],
] as const)('on a %s disk', ([, spoil, cause]) => {
  mounted.for(['new', 'used'])('a %s home costs only what could not be saved, and says so', async (age, { world }) => {
    world.files({ 'a.txt': 'old' })
    configure(world, { s: scriptedServer(world) })
    world.settings(hook('SessionStart', '', 'echo FROM_HOOK'))
    if (age === 'used') await turn(world, 'touch earlier')
    const disk = await smallDisk(world, world.homeDir)
    disk[spoil]()
    const sound = { content: [{ type: 'audio', data: 'AAAA', mimeType: 'audio/wav' }] }
    const outputs = [bash('touch made; seq 100000'), use('flood', { megabytes: 1 }), use('reply', { result: sound })]
    const env = { TMPDIR: world.homeDir }
    const run = await world.run([edit('a.txt', 'old', 'new'), ...outputs, say('answer')], { ...ANYTHING, env })
    expect([run.code, run.result.result, world.read('a.txt'), world.exists('made')]).toEqual([0, 'answer', 'new', true])
    const unsaved = { error: false, text: expect.stringContaining('could not be saved') }
    expect(run.results.slice(1)).toMatchObject([unsaved, unsaved, unsaved])
    expect(run.first).toMention('FROM_HOOK')
    expect(run.stderr.match(/not being saved/g)).toHaveLength(1)
    expect(run.stderr).toMention('undo', cause)
  })

  mounted('an earlier conversation resumes', async ({ world }) => {
    await world.run([say('EARLIER')])
    const disk = await smallDisk(world, world.homeDir)
    disk[spoil]()
    const run = await world.run([], { args: ['--continue'] })
    expect([run.code, run.first]).toEqual([0, expect.stringContaining('EARLIER')])
  })

  mounted('edits and settings fail by name, and change nothing', async ({ world }) => {
    world.files({ 'a.txt': 'old', 'linked.txt': 'old', '.mcp.json': '{"mcpServers":{}}' })
    world.sh('ln linked.txt twin.txt')
    const disk = await smallDisk(world, world.dir)
    disk[spoil]()
    const before = stateOf(disk.path())
    const long = 'new'.repeat(10_000)
    const script = [edit('a.txt', 'old', long), edit('linked.txt', 'old', long), write('new.txt')]
    const run = await world.run([read('a.txt'), ...script], ANYTHING)
    expect(run.results.slice(1)).toMatchObject(
      script.map(() => ({ error: true, text: expect.stringContaining(cause) })),
    )
    const added = await world.exec(['mcp', 'add', '--scope', 'project', 's', '--', 'true'])
    expect(added.code).toBe(1)
    expect(added.stderr).toMention('.mcp.json', cause)
    expect(stateOf(disk.path())).toEqual(before)
  })

  mounted('an undo that cannot be recorded says why, and changes nothing', async ({ world }) => {
    await turn(world, 'echo work > made')
    const disk = await smallDisk(world, world.homeDir)
    disk[spoil]()
    const { code, stderr } = await undo(world)
    expect([code, world.exists('made'), stderr.toLowerCase()]).toEqual([1, true, expect.stringContaining(cause)])
    expect(stderr).not.toMention('    at ')
  })
})

describe('once there is room again', () => {
  mounted('the transcript catches up, and checkpoints cover the next command', async ({ world }) => {
    await turn(world, 'printf old > a.txt')
    const disk = await smallDisk(world, world.homeDir)
    world.files({ 'unsaved.txt': 'needs room in the next checkpoint' })
    disk.fill()
    const freed = () => {
      disk.free()
      return bash('echo new > a.txt')
    }
    await world.run([bash('echo WHILE_FULL > b.txt'), freed, say('AFTERWARDS')], { ...ANYTHING, prompt: 'PROMPT' })
    expect((await world.run([], { args: ['--continue'] })).first).toMention('PROMPT', 'AFTERWARDS')
    expect([(await undo(world)).code, world.read('a.txt')]).toEqual([0, 'old'])
  })

  mounted('an undo that ran out of room can be run again', async ({ world }) => {
    world.files({ 'a.txt': 'old' })
    const disk = await smallDisk(world, world.dir)
    await turn(world, 'echo new > a.txt')
    disk.fill()
    const failed = await undo(world)
    expect([failed.code, failed.stdout]).toEqual([1, expect.stringContaining('no space left')])
    disk.free()
    expect([(await undo(world)).code, world.read(disk.path('a.txt'))]).toEqual([0, 'old'])
  })
})
