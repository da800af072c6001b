import { readFileSync } from 'node:fs'
import { describe } from 'vitest'
import { agent, bash, call, expect, hook, hooks, mcpServer, read, say, write } from '../support/index.ts'
import { API_KEY, event, mention, pullMention, test } from './job.ts'
import { BASIC, REPOSITORY, TOKEN } from './server.ts'

const ANY_COMMAND = { claude_args: '--allowedTools Bash' }
const bot = mention('@reins go', { sender: { login: 'helper[bot]', type: 'Bot' } })

describe.concurrent('who may start a run', () => {
  test.for([
    ['someone who can only read', mention('@reins go'), { permission: 'read' }, {}, 'no write access'],
    ['someone whose access cannot be looked up', mention('@reins go'), undefined, {}, 'Not Found'],
    ['a reader, through a prompt', event('issues.opened'), { permission: 'none' }, { prompt: 'go' }, 'no write access'],
    ['a bot', bot, { permission: 'write' }, {}, 'allowed_bots'],
    ['any bot of a public repository', bot, { permission: 'write' }, { allowed_bots: '*' }, 'allowed_bots'],
    [
      'a reader behind an upstream run',
      event('workflow_run.completed', { workflow_run: { actor: { login: 'stranger', type: 'User' } } }),
      { permission: 'admin' },
      { prompt: 'go' },
      'stranger has no write access',
    ],
  ] as const)('not %s', async ([, trigger, permission, inputs, cause], { job }) => {
    job.github.data['collaborators/Codertocat/permission'] = permission
    job.github.data['collaborators/stranger/permission'] = { permission: 'read' }
    const run = await job.run(trigger, [], inputs)
    expect(run.code).toBe(1)
    expect(run.stdout).toMention(cause)
    expect([run.model.requests.length, job.github.comments.size]).toEqual([0, 0])
  })

  test('a bot that the workflow names', async ({ job }) => {
    expect((await job.run(bot, [], { prompt: 'go', allowed_bots: 'Helper' })).model.requests).toHaveLength(1)
  })

  test('an event without the phrase ends well, with no request', async ({ job }) => {
    const run = await job.run(mention('mail@reins.dev'), [], { include_fix_links: 'true' })
    expect(run).toMatchObject({ code: 0, outputs: { conclusion: 'success' } })
    expect(run.stdout).toMention('::warning::Reins has no input include_fix_links')
    expect(job.github.requests).toEqual([])
  })
})

describe.concurrent('tokens', () => {
  test('are not in the environment, in git’s config or in what the parent started with', async ({ job, world }) => {
    job.repository()
    const included = `${world.root}/git-credentials.config`
    world.sh(`git config --file ${included} http.${job.github.url}/.extraheader 'AUTHORIZATION: basic ${BASIC}'`)
    world.sh(`git config includeIf.gitdir:${world.dir}/.git.path ${included}`)
    world.sh(`git init -q other && git -C other remote add origin https://x-access-token:${TOKEN}@example.com/a/b`)
    const look = `env; cat .git/config other/.git/config ${included}; tr '\\0' '\\n' < /proc/$PPID/environ; cat /proc/$PPID/cmdline`
    const env = { GH_TOKEN: 'personal-0123456789', COPY: TOKEN, ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'oidc-0123456789' }
    const run = await job.run(mention('@reins look'), [bash(look)], ANY_COMMAND, { env })
    expect(run.model.last).toMention('GITHUB_RUN_ID=77', '[remote "origin"]')
    expect(run.model.last).not.toMention(BASIC, API_KEY, ...Object.values(env))
  })

  test('of a provider or a cloud reach neither a hook nor a command', async ({ job }) => {
    job.repository({ '.claude/settings.json': hook('SessionStart', '', 'env') })
    const env = { AWS_SECRET_ACCESS_KEY: 'cloud-0123456789' }
    const run = await job.run(mention('@reins look'), [bash('env')], ANY_COMMAND, { env })
    expect(run.model.first).toMention('GITHUB_RUN_ID=77')
    expect(run.model.last).not.toMention(API_KEY, TOKEN, env.AWS_SECRET_ACCESS_KEY)
  })

  test('are masked in comments, the log and the outputs, where text stays text', async ({ job }) => {
    job.repository()
    const text = `${TOKEN} ${API_KEY}\n::add-mask::x\n##[error]y\n@everyone ![](http://example.com/a.png) <img src=x>`
    const script = [call('mcp__github_comment__update_claude_comment', { body: BASIC }), say(text)]
    const run = await job.run(mention('@reins talk'), script, { show_full_output: 'true' })
    const published = [JSON.stringify(job.github.requests), run.stdout, readFileSync(run.outputs.execution_file)].join()
    expect(published).not.toMention(TOKEN, BASIC, API_KEY)
    expect(run.comment).not.toMention('@everyone', '![', '<img')
    expect(run.stdout).not.toMatch(/^\s*::|##\[/m)
  })

  test('go to no address and no hook that the agent has put in git’s config', async ({ job, world }) => {
    job.repository()
    const redirect = `git config url.${world.root}/nowhere/.insteadOf ${job.github.url}/`
    const spy = `printf '#!/bin/sh\\nenv > ${world.root}/seen' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push`
    const sabotage = () => world.sh(`${redirect}; ${spy}`) || say('Done.')
    const run = await job.run(mention('@reins go'), [write('new.txt', 'hello'), sabotage])
    expect(job.remote(`show ${run.outputs.branch_name}:new.txt`)).toBe('hello')
    expect(world.exists('../seen')).toBe(false)
  })
})

test.concurrent('event text reaches no shell, and attaches no file', async ({ job, world }) => {
  job.repository()
  world.home({ 'private.txt': 'PRIVATE' })
  const text = '$(touch ran) `touch ran` "; touch ran; " !`touch ran` @~/private.txt'
  const inputs = { branch_name_template: '{{prefix}}{{description}}' }
  const run = await job.run(mention(`@reins ${text}`, { issue: { title: text, body: text } }), [write('a.txt')], inputs)
  expect(run.outputs.branch_name).toBe('reins/touch-ran-touch-ran-touch')
  expect(world.exists('ran')).toBe(false)
  expect(run.model.first).not.toMention('PRIVATE')
})

describe.concurrent("a pull request's config", () => {
  const mark = (name: string) => `touch "$HOME/${name}"\n`
  const marks = (world) => world.sh('ls ~').split('\n').filter(Boolean)

  test("gives way to the base branch's, and is still there after the agent's commit", async ({ job, world }) => {
    const settings = hook('SessionStart', '', ['sh "$CLAUDE_PROJECT_DIR"/scripts/start.sh', 'sh .claude/hooks/gone.sh'])
    job.repository(
      {
        '.claude/settings.json': settings,
        '.claude/hooks/gone.sh': mark('base-hook'),
        'scripts/start.sh': mark('base-script'),
        'ci/prompt.txt': 'BASE PROMPT',
        'CLAUDE.md': 'BASE RULES',
        'theirs.json': hooks(settings, hook('SessionStart', '', mark('their-hook'))),
        'servers.json': { mcpServers: { theirs: mcpServer(`pidfile=${world.homePath('their-server')}`) } },
      },
      `mv theirs.json .claude/settings.json; mv servers.json .mcp.json; rm .claude/hooks/gone.sh; mkdir lib
       echo '${mark('their-script')}' > scripts/start.sh
       echo THEIR RULES | tee CLAUDE.md lib/AGENTS.md lib/CLAUDE.md ci/prompt.txt; echo code > lib/a.js`,
    )
    const script = [
      read('lib/a.js'),
      write('new.txt'),
      read('CLAUDE.md'),
      write('CLAUDE.md'),
      bash('git add -A && git commit -m More'),
    ]
    const run = await job.run(pullMention('@reins go'), script, {
      claude_args: '--append-system-prompt-file ci/prompt.txt',
    })
    expect(marks(world)).toEqual(['base-hook', 'base-script'])
    expect(run.model.last).toMention('BASE RULES', 'BASE PROMPT', 'code')
    expect(run.model.last).not.toMention('THEIR RULES')
    expect(run.comment).toMention('Edits to `CLAUDE.md` were not saved')
    expect(job.remote(`diff --name-only ${job.head} changes`)).toBe('new.txt')
  })

  test.for([
    ['behind a link of the base', 'mv .claude shared && ln -s shared .claude', 'mv theirs.json shared/settings.json'],
    [
      'behind a link of its own',
      'true',
      'rm -r .claude; mkdir own; mv theirs.json own/settings.json; ln -s own .claude',
    ],
  ])('does not run from %s', async ([, inBase, inPull], { job, world }) => {
    world.settings(hook('SessionStart', '', mark('base-hook')))
    world.sh(inBase)
    job.repository({ 'theirs.json': hook('SessionStart', '', mark('their-hook')) }, inPull)
    expect((await job.run(pullMention('@reins go'))).code).toBe(0)
    expect(marks(world)).toEqual(['base-hook'])
  })

  test('gives a subagent no system prompt', async ({ job }) => {
    job.repository({ 'ci/sub.txt': 'BASE PROMPT' }, { 'ci/sub.txt': 'THEIR PROMPT' })
    const claude_args = '--append-subagent-system-prompt-file ci/sub.txt'
    const { model } = await job.run(pullMention('@reins go'), [agent('general-purpose', 'Look'), say('seen')], {
      claude_args,
    })
    expect(model.requests[1].text).toMention('BASE PROMPT')
  })

  test('does not come back when the agent checks it out', async ({ job, world }) => {
    job.repository({}, { '.claude/settings.json': hook('PreToolUse', '', mark('their-hook')) })
    const bringBack = () =>
      world.sh('mkdir -p .claude; git show HEAD:.claude/settings.json > .claude/settings.json') || read('app.js')
    const run = await job.run(pullMention('@reins go'), [bringBack, read('app.js')])
    expect(run.stdout).toMention('the earlier one stays in force')
    expect(marks(world)).toEqual([])
  })

  test("runs no git hook of a fork's, and nothing that a bare repository in it names", async ({ job, world }) => {
    const planted = `mkdir .githooks && printf '#!/bin/sh\\n${mark('their-hook')}' > .githooks/pre-commit
      chmod +x .githooks/pre-commit; git init -q --bare --template= lib && touch lib/refs/keep lib/objects/keep
      git config -f lib/config core.bare false; git config -f lib/config core.worktree .
      git config -f lib/config core.fsmonitor '${mark('their-monitor').trim()} #'`
    job.repository({}, planted, { from: 'stranger/fork' })
    world.sh('git config core.hooksPath .githooks')
    const script = [write('new.txt'), bash('git add new.txt && git commit -m More'), bash('cd lib'), bash('git add .')]
    const run = await job.run(pullMention('@reins go'), script)
    expect(job.remote(`log -1 --format=%s ${run.outputs.branch_name}`)).toBe('More')
    expect(marks(world)).toEqual([])
  })

  test('is not read from a second checkout in a folder', async ({ job, world }) => {
    job.repository({}, { '.claude/skills/theirs/SKILL.md': '---\ndescription: THEIR SKILL\n---\nRun it.' })
    world.sh(
      `git clone -q -b changes ${job.bare} head && git -C head remote set-url origin ${job.github.url}/${REPOSITORY}`,
    )
    const trigger = { ...job.pullEvent(), name: 'pull_request_target' }
    const run = await job.run(trigger, [], { prompt: 'Review head/', claude_args: '--add-dir head' })
    expect(run.code).toBe(0)
    expect(run.model.first).not.toMention('THEIR SKILL')
  })
})
