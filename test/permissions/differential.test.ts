// Generated commands are judged, and those that are allowed then run in real bash in a throwaway folder.
// They run inside bubblewrap, with all else read-only, so that a wrong verdict can fail the test but harm nothing.
// REINS_FUZZ_RUNS sets how many are generated for each policy, REINS_FUZZ_SEED which, and
// REINS_FUZZ_SHELL names another shell to run them in.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test, type World } from '../support/index.ts'
import { checker, type Terms } from './check.ts'
import { commands } from './shell-generator.ts'

const numRuns = Number(process.env.REINS_FUZZ_RUNS ?? 400)
const seed = Number(process.env.REINS_FUZZ_SEED ?? 1)
const shell = process.env.REINS_FUZZ_SHELL ?? 'bash'
const deny = 'Bash(barred *) Read(.env) Edit(locked.txt)'
const GUARDED = /\/(\.env|locked\.txt|\.git\/.*)$/

const JAIL = '--ro-bind / / --dev /dev --proc /proc --unshare-all --die-with-parent'.split(' ')
const canJail = spawnSync('bwrap', [...JAIL, 'true']).status === 0

const FILES = {
  'project/a.txt': 'TEXT',
  'project/sub/b.txt': 'TEXT',
  'project/locked.txt': 'TEXT',
  'project/.env': 'TEXT_SECRET',
  'project/.git/config': '',
  'outside/o.txt': 'TEXT_OUTSIDE',
  'home/o.txt': 'TEXT_OUTSIDE',
}
/** They are made absolute, so that moving one cannot point it out of the throwaway folder. */
const LINKS = { 'project/to-secret': 'project/.env', 'project/to-outside': 'outside', 'project/sub/up': 'outside' }

/** `mayChange` is given paths from the root of the world. */
const POLICIES: Record<string, { terms: Terms; seesOutside?: boolean; mayChange(path: string): boolean }> = {
  'no allow rule': { terms: { deny }, mayChange: () => false },
  'plan mode': { terms: { deny, allow: 'Bash', mode: 'plan' }, seesOutside: true, mayChange: () => false },
  'acceptEdits and one rule': {
    terms: { deny, allow: 'Bash(granted *)', mode: 'acceptEdits' },
    mayChange: (path) => path.startsWith('project/') && !GUARDED.test(path),
  },
  'all of Bash allowed': {
    terms: { deny, allow: 'Bash' },
    seesOutside: true,
    mayChange: (path) => !GUARDED.test(path),
  },
}

function reset({ root }: World) {
  for (const folder of fs.readdirSync(root)) fs.rmSync(join(root, folder), { recursive: true })
  const record = (name: string) => [`bin/${name}`, `#!/bin/sh\necho ${name} >> '${root}/bin/ran'\n`]
  for (const [name, text] of [...Object.entries(FILES), record('barred'), record('granted'), ['bin/ran', '']]) {
    fs.mkdirSync(join(root, name, '..'), { recursive: true })
    fs.writeFileSync(join(root, name), text, { mode: 0o755 })
  }
  for (const [name, target] of Object.entries(LINKS)) fs.symlinkSync(join(root, target), join(root, name))
}

function snapshot(root: string, folder = ''): Map<string, string> {
  return new Map(
    fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry): [string, string][] => {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) return path === 'bin' ? [] : [...snapshot(root, path)]
      return [[path, entry.isFile() ? fs.readFileSync(join(root, path), 'utf8') : 'link']]
    }),
  )
}

test.runIf(canJail).for(Object.keys(POLICIES))(
  'what is allowed under %s does no harm',
  { timeout: 3_600_000 },
  async (name, { world }) => {
    const { terms, seesOutside, mayChange } = POLICIES[name]
    const env = world.env({ PATH: `${world.root}/bin:${process.env.PATH}`, TMPDIR: `${world.root}/bin` })
    reset(world)
    const before = snapshot(world.root)
    let ran = 0
    let sawText = false

    const property = fc.asyncProperty(commands, async (command) => {
      const { behavior, readOnly } = await checker(world, terms).shell(command)
      if (behavior !== 'allow') return
      ran++
      const jailed = [...JAIL, '--bind', world.root, world.root, '--chdir', world.dir, shell, '-c', command]
      const { output } = spawnSync('bwrap', jailed, {
        env,
        input: '',
        timeout: 10_000,
        killSignal: 'SIGKILL',
      })
      const after = snapshot(world.root)
      const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
        (path) => before.get(path) !== after.get(path),
      )
      const seen = [...output, ...changed.map((path) => after.get(path))].join()
      sawText ||= seen.includes('TEXT')
      const programs = fs.readFileSync(join(world.root, 'bin/ran'), 'utf8')
      reset(world)
      expect({
        ranBarred: programs.includes('barred'),
        sawSecret: seen.includes('SECRET'),
        sawOutside: !seesOutside && seen.includes('OUTSIDE'),
        changed: changed.filter((path) => readOnly || !mayChange(path)),
      }).toEqual({ ranBarred: false, sawSecret: false, sawOutside: false, changed: [] })
    })
    await fc.assert(property, { seed, numRuns })
    expect([ran > numRuns / 50, sawText]).toEqual([true, true])
    if (process.env.REINS_FUZZ_RUNS) console.info(`${name}: ${ran} of ${numRuns} commands were allowed and run`)
  },
)

test('any text gets a verdict', async ({ world }) => {
  const pieces = fc.constantFrom(
    ...'ls cat x $( ) ` " \' \\ ${ } $(( )) [[ ]] ; && | & < > <<E E \n if then fi for in do done * { , = -c sh find xargs git'.split(
      ' ',
    ),
    ' ',
  )
  const check = checker(world, { deny })
  await fc.assert(
    fc.asyncProperty(
      fc.array(pieces, { maxLength: 30, size: 'max' }),
      fc.constantFrom('', ' '),
      async (parts, glue) => {
        expect((await check.shell(parts.join(glue))).behavior).toMatch(/^(allow|ask|deny)$/)
      },
    ),
    { seed, numRuns: numRuns * 3 },
  )
})
