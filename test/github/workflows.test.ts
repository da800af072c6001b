import { spawnSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { load } from 'js-yaml'
import { DEFAULTS } from '../../src/frontends/github/inputs.ts'
import { expect, test } from '../support/index.ts'
import { isInstalled } from '../support/machine.ts'
import { ACTION, ROOT } from './job.ts'
import { hasDescription, requestFaults } from './openapi.ts'

const MENTION = '.github/workflows/reins.yml'
const REVIEW = '.github/workflows/reins-review.yml'
const FAN_OUT = readFileSync(join(ROOT, 'examples/github/fan-out.yml'), 'utf8')

test('install writes both workflows at the root, for the model and the phrase', async ({ world }) => {
  world.files({ 'lib/a.js': '' })
  const args = ['github', 'install', 'acme/reins@v1', '--model', 'openai/gpt-5', '--trigger', '@claude']
  const { code, stdout } = await world.exec(args, { cwd: 'lib' })
  expect(code).toBe(0)
  expect(stdout).toMention('gh secret set OPENAI_API_KEY', 'Write @claude')
  expect(load(world.read(MENTION)).jobs.answer.steps[1]).toEqual({
    uses: 'acme/reins@v1',
    env: { OPENAI_API_KEY: '${{ secrets.OPENAI_API_KEY }}' },
    with: { trigger_phrase: '@claude', claude_args: '--max-turns 60 --model openai/gpt-5' },
  })
  expect(world.read(REVIEW)).toMention('--model openai/gpt-5')
  expect((await world.exec(args)).code).toBe(0)
})

test('install replaces a workflow only when told to', async ({ world }) => {
  world.files({ [REVIEW]: 'mine' })
  expect((await world.exec(['github', 'install', 'acme/reins@v1'])).stderr).toMention(REVIEW, '--force')
  expect([world.read(REVIEW), world.exists(MENTION)]).toEqual(['mine', false])
  await world.exec(['github', 'install', 'acme/reins@v1', '--force'])
  expect(world.read(REVIEW)).toMention('acme/reins@v1')
})

test.for([
  [['acme/reins'], 'owner/repo@ref'],
  [['a/b@c', '--trigger', "') || true"], 'one word'],
  [['a/b@c', '--model', 'nowhere/x'], 'no provider "nowhere"'],
] as const)('install refuses %j', async ([args, cause], { world }) => {
  expect((await world.exec(['github', 'install', ...args])).stderr).toMention(cause)
  expect(world.exists('.github')).toBe(false)
})

test('install names the commit that this Reins was cloned at, and otherwise asks', async ({ world }) => {
  const clone = world.homePath('reins')
  cpSync(join(ROOT, 'dist'), join(clone, 'dist'), { recursive: true })
  world.home({ 'reins/package.json': {} })
  world.cli = [process.execPath, join(clone, 'dist/reins.cjs')]
  expect((await world.exec(['github', 'install'])).stderr).toMention('Name the action')

  const commit = world.sh(`cd ${clone} && git init -q && git commit -qm shared --allow-empty && git rev-parse HEAD
    git remote add origin git@github.com:acme/reins.git && git update-ref refs/remotes/origin/HEAD HEAD
    git commit -qm unpushed --allow-empty`)
  await world.exec(['github', 'install'])
  expect(world.read(MENTION)).toMention(`uses: acme/reins@${commit}`)
})

test('action.yml declares the inputs that are read, and puts no expression in a script', () => {
  const declared = Object.entries(ACTION.inputs).map(([name, about]) => [name, about.default ?? ''])
  const read = Object.entries({ ...DEFAULTS, github_token: '${{ github.token }}' })
  expect(declared).toEqual(read.map(([name, value]) => [name, String(value)]))
  for (const { run } of ACTION.runs.steps) expect(run).not.toMention('${{')
})

test.runIf(isInstalled('actionlint'))('actionlint passes the workflows, against action.yml', async ({ world }) => {
  await world.exec(['github', 'install', 'OWNER/reins@REF'])
  const local = (text: string) => text.replace('uses: OWNER/reins@REF', 'uses: ./')
  world.files({
    'action.yml': readFileSync(join(ROOT, 'action.yml')),
    '.github/workflows/fan-out.yml': local(FAN_OUT),
    [MENTION]: local(world.read(MENTION)),
    [REVIEW]: local(world.read(REVIEW)),
  })
  expect(spawnSync('actionlint', { cwd: world.dir, encoding: 'utf8' })).toMatchObject({ stdout: '', status: 0 })
})

test.runIf(isInstalled('jq'))("the fan-out's scripts list the packages and gather their answers", ({ world }) => {
  const scriptOf = (job: string) => load(FAN_OUT).jobs[job].steps.find(({ run }) => run).run
  world.files({ 'packages/a/x': '', 'packages/b c/x': '', 'packages/README.md': '' })
  world.sh(`git add -A; git commit -qm packages; GITHUB_OUTPUT=out\n${scriptOf('list')}`)
  const packages = world.read('out').trim().replace('packages=', '')
  world.sh(
    `mkdir -p answers/0; export RUNNER_TEMP=answers/0 PACKAGE=a ANSWER='{"findings":["f"]}'\n${scriptOf('each')}`,
  )
  world.sh(`export PACKAGES='${packages}'\n${scriptOf('gather')}`)
  expect(world.json('results.json')).toEqual({ a: { findings: ['f'] }, 'b c': null })
})

test.skipIf(!hasDescription)("the tests' server holds requests to GitHub's description", () => {
  const faults = (method: string, path: string, body?: object) =>
    requestFaults(method, new URL(`http://localhost/repos/a/b/${path}`), body).length
  expect(faults('POST', 'issues/1/comments', { body: 'x' })).toBe(0)
  expect(faults('POST', 'issues/1/comments', { text: 'x' })).toBeGreaterThan(0)
  expect(faults('GET', 'issues/1/comments?size=5')).toBe(1)
  expect(faults('GET', 'issues/1/remarks')).toBe(1)
})
