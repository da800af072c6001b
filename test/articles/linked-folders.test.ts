// On macOS, /tmp and /var are links, and many people link ~/.claude into a repository of dotfiles.
import { fileURLToPath } from 'node:url'
import { bash, expect, markdown, read, test, type World, write } from '../support/index.ts'

const STARTER = fileURLToPath(new URL('../../starter', import.meta.url))

/** The second name of everything in the world. */
function linkTo(world: World): string {
  world.sh('ln -s . ../link && mkdir ../scratch')
  return `${world.root}/link`
}

test('the project is worked in, and guarded, under its other name', async ({ world }) => {
  const link = linkTo(world)
  world.files({ 'a.txt': 'PLAIN', 'keys/b.txt': 'SECRET' })
  world.settings({ permissions: { deny: ['Read(./keys/**)'] } })
  const script = [read(`${link}/project/a.txt`), write(`${link}/project/c.txt`), read(`${link}/project/keys/b.txt`)]
  const run = await world.run(script, { cwd: `${link}/project`, args: ['--permission-mode', 'acceptEdits'] })
  expect(run.results.map(({ error }) => error)).toEqual([false, false, true])
})

test.for([
  ['TMPDIR', ['--no-session-persistence']],
  ['REINS_HOME', []],
] as const)('long output can be read back when %s is behind a link', async ([variable, args], { world }) => {
  const env = { [variable]: `${linkTo(world)}/scratch` }
  const readSaved = ({ text }) => read(/\/\S+\/scratch\/\S+\.\w+/.exec(text)?.[0], { limit: 1 })
  const run = await world.run([bash('seq 50000'), readSaved], { allow: 'Bash', env, args: [...args] })
  expect(run.results[1]).toMatchObject({ error: false })
})

test.for(['CLAUDE_CONFIG_DIR', 'REINS_HOME'])('%s stays protected behind a link', async (variable, { world }) => {
  const env = { [variable]: `${linkTo(world)}/scratch` }
  await world.run([write(world.path('../scratch/settings.json'), '{}')], { allow: 'Write', env })
  expect(world.exists('../scratch/settings.json')).toBe(false)
})

test('a linked ~/.claude works, and is protected under its real name', async ({ world }) => {
  world.home({ 'dotfiles/skills/tidy/SKILL.md': markdown({}, 'TIDY'), 'dotfiles/skills/tidy/more.md': 'MORE' })
  world.sh('ln -s dotfiles ~/.claude')
  const script = [read(world.homePath('.claude/skills/tidy/more.md')), write(world.homePath('dotfiles/settings.json'))]
  const run = await world.run(script, { prompt: '/tidy', allow: 'Write' })
  expect(run.results.map(({ error }) => error)).toEqual([false, true])
})

test("the starter's guard knows the project and the temporary folder by both names", async ({ world }) => {
  const link = linkTo(world)
  const script = [bash(`rm -r ${link}/project`), bash(`rm -rf ${link}/scratch/old`)]
  const run = await world.run(script, { allow: 'Bash', args: ['--plugin-dir', STARTER], env: { TMPDIR: link } })
  expect(run.results.map(({ text }) => text.includes('Blocked'))).toEqual([true, false])
})
