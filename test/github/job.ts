// A job on a runner: a real event, a shallow checkout, and the step's own script from action.yml.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { load } from 'js-yaml'
import { test as base, expect, type Script, type World } from '../support/index.ts'
import type { ExecOptions, Files } from '../support/world.ts'
import { BASIC, GitHubServer, REPOSITORY, TOKEN } from './server.ts'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const ACTION = load(readFileSync(join(ROOT, 'action.yml'), 'utf8'))
export const API_KEY = 'model-key-0123456789'

const EXAMPLES = createRequire(import.meta.url)('@octokit/webhooks-examples')

/** A payload that GitHub has sent. The fields of `changes` are merged into its parts. */
export function event(kind: string, changes: Record<string, object> = {}) {
  const [name, action] = kind.split('.')
  const { examples } = EXAMPLES.find((each) => each.name === name)
  const payload = structuredClone(examples.find((example) => example.action === action))
  for (const [part, fields] of Object.entries(changes)) payload[part] = { ...payload[part], ...fields }
  return { name, payload }
}

export const mention = (body: string, changes = {}) => event('issue_comment.created', { comment: { body }, ...changes })
export const pullMention = (body: string) => mention(body, { issue: { number: 2, pull_request: {} } })

export class Job {
  readonly github: GitHubServer
  readonly bare: string
  /** The head of the pull request. */
  head = ''

  constructor(readonly world: World) {
    this.github = new GitHubServer(join(world.root, 'remote'))
    this.bare = join(world.root, 'remote', `${REPOSITORY}.git`)
  }

  /** Puts the files on the default branch, and the changes (files or a command) in pull request 2. */
  repository(files: Files = {}, changes?: Files | string, pull: { state?: string; from?: string } = {}): void {
    const { world, bare, github } = this
    const commit = (message: string) => world.sh(`git add -A && git commit -qm ${message} && git rev-parse HEAD`).trim()
    world.files({ 'app.js': 'one\ntwo\n', ...files })
    world.sh(`git init -q --bare -b master ${bare} && git switch -qc master && git commit -qm root --allow-empty`)
    commit('base')
    world.sh(`git push -q ${bare} master`)
    if (changes) {
      typeof changes === 'string' ? world.sh(changes) : world.files(changes)
      this.head = commit('change')
      world.sh(`git push -q ${bare} HEAD:refs/pull/2/head ${pull.from ? '' : 'HEAD:refs/heads/changes'}`)
      github.data['pulls/2'] = {
        ...event('pull_request.opened').payload.pull_request,
        state: pull.state ?? 'open',
        head: { ref: 'changes', sha: this.head, repo: { full_name: pull.from ?? REPOSITORY } },
      }
      github.data['pulls/2/files'] = [
        {
          filename: 'app.js',
          status: 'modified',
          additions: 1,
          deletions: 1,
          patch: '@@ -1,2 +1,2 @@\n one\n-two\n+deux',
        },
      ]
    }
    rmSync(world.dir, { recursive: true })
    this.#checkOut()
  }

  /** Runs git in the bare repository. */
  remote = (command: string): string => this.world.sh(`git -C ${this.bare} ${command}`).trim()

  pullEvent = (action = 'opened') => event(`pull_request.${action}`, { pull_request: { head: { sha: this.head } } })

  async run({ name, payload }, script: Script = [], inputs = {}, options: ExecOptions = {}) {
    const { world, github } = this
    const [eventFile, outputFile, stepFile] = ['event.json', 'output', 'step.sh'].map((file) => join(world.root, file))
    writeFileSync(eventFile, JSON.stringify(payload))
    writeFileSync(outputFile, '')
    writeFileSync(stepFile, ACTION.runs.steps.at(-1).run)
    const defaults = Object.entries(ACTION.inputs).map(([input, about]) => [input, about.default ?? ''])
    const given = { ...Object.fromEntries(defaults), github_token: TOKEN, anthropic_api_key: API_KEY, ...inputs }
    const model = await world.serve(script)
    world.cli = ['bash', '--noprofile', '--norc', '-e', '-o', 'pipefail']
    const env = {
      ANTHROPIC_BASE_URL: model.url,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_API_URL: github.url,
      GITHUB_SERVER_URL: github.url,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: eventFile,
      GITHUB_OUTPUT: outputFile,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_RUN_ID: '77',
      GITHUB_WORKFLOW: 'Reins',
      GITHUB_JOB: 'answer',
      GITHUB_WORKSPACE: world.dir,
      RUNNER_TEMP: world.root,
      REINS_ACTION_INPUTS: JSON.stringify(given),
      ...options.env,
    }
    const exit = await world.exec([stepFile], { ...options, env })
    model.verify()
    expect(github.problems).toEqual([])
    const written = readFileSync(outputFile, 'utf8').matchAll(/^(\w+)<<(.+)\n([\s\S]*?)\n\2$/gm)
    const outputs = Object.fromEntries([...written].map(([, output, , value]) => [output, value]))
    return { ...exit, model, outputs, comment: String(github.comments.get(1000)?.body ?? '') }
  }

  /** As actions/checkout leaves it: shallow, and with the token in git's config. */
  #checkOut(): void {
    const { world, bare, github } = this
    world.files({ '.keep': '' })
    world.sh(
      `rm .keep && git clone -q --depth 1 file://${bare} . && git remote set-url origin ${github.url}/${REPOSITORY}`,
    )
    world.sh(`git config http.${github.url}/.extraheader 'AUTHORIZATION: basic ${BASIC}'`)
  }
}

export const test = base.extend<{ job: Job }>({
  job: async ({ world }, use) => {
    const job = new Job(world)
    // A runner has trusted nothing.
    world.home({ '.claude.json': {} })
    await job.github.listen()
    world.defer(() => job.github.close())
    await use(job)
  },
})
