import { readFileSync } from 'node:fs'
import { load } from 'js-yaml'
import { describe } from 'vitest'
import { bash, call, expect, mcpServer, say, write } from '../support/index.ts'
import { event, mention, pullMention, test } from './job.ts'

const inline = (input: object) =>
  call('mcp__github_inline_comment__create_inline_comment', { path: 'app.js', ...input })
const dispatch = event('workflow_dispatch')

describe.concurrent('a prompt', () => {
  test('in the installed review workflow comments on lines, and changes nothing', async ({ job, world }) => {
    job.repository({}, { 'app.js': 'one\ndeux\n' })
    await world.exec(['github', 'install', 'acme/reins@v1'])
    const inputs = load(world.read('.github/workflows/reins-review.yml')).jobs.review.steps[1].with
    job.github.faults.push({ on: 'POST pulls', status: 422, body: { message: 'Validation Failed' } })
    const script = [
      call('mcp__github_pull_request__get_diff'),
      inline({ line: 90, body: 'Off the diff' }),
      inline({ startLine: 1, line: 2, body: 'French?' }),
      inline({ line: 2, body: 'A trial', confirmed: false }),
      inline({ body: 'No line' }),
      write('app.js'),
      say('One finding.'),
    ]
    const run = await job.run(job.pullEvent(), script, inputs)
    const { results } = run.model
    expect(results.map((result) => result?.error)).toEqual([false, true, false, false, true, true])
    expect(results[0]?.text).toMention('+deux')
    expect(results[1]?.text).toMention('Validation Failed', '@@ -1,2 +1,2 @@')
    expect([...job.github.comments.values()].slice(1)).toEqual([
      {
        path: 'app.js',
        start_line: 1,
        line: 2,
        side: 'RIGHT',
        start_side: 'RIGHT',
        commit_id: job.head,
        body: '<!-- reins -->\nFrench?',
      },
    ])
    expect(run.comment).toMention('One finding.')
    expect(job.remote('rev-parse changes')).toBe(job.head)

    job.github.data['issues/2/comments'] = [
      { id: 1000, user: { type: 'Bot' }, body: run.comment },
      { id: 5, user: { type: 'User' }, body: run.comment },
    ]
    expect((await job.run(job.pullEvent('synchronize'), [say('All good now.')], inputs)).comment).toMention('All good')
    expect(job.github.comments.size).toBe(2)
  })

  test('alone posts nothing, grants nothing and gives its answer as JSON', async ({ job, world }) => {
    job.repository()
    const claude_args = `# The shape of the answer\n--json-schema '{"type":"object","required":["n"]}'`
    const script = [write('a.txt'), call('StructuredOutput', { n: 'two\nlines' })]
    const summary = world.homePath('summary')
    const inputs = { prompt: 'Count', claude_args, display_report: 'true' }
    const run = await job.run(dispatch, script, inputs, { env: { GITHUB_STEP_SUMMARY: summary } })
    expect(JSON.parse(run.outputs.structured_output)).toEqual({ n: 'two\nlines' })
    expect(world.exists('a.txt')).toBe(false)
    expect(job.github.requests).toEqual([])
    expect(readFileSync(summary, 'utf8')).toMention('lines')
  })

  test('gets MCP servers, settings, plugins and any provider', async ({ job }) => {
    job.repository({
      'shop/.claude-plugin/marketplace.json': {
        name: 'shop',
        owner: { name: 'Shop' },
        plugins: [{ name: 'kit', source: './kit' }],
      },
      'shop/kit/commands/greet.md': 'FROM THE PLUGIN',
    })
    const model = await job.world.serve([call('mcp__extra__echo', { text: 'hi' }), bash('echo $COLOUR')])
    const inputs = {
      prompt: '/kit:greet',
      anthropic_api_key: '',
      plugin_marketplaces: './shop',
      plugins: 'kit@shop',
      settings: '{"env": {"COLOUR": "teal"}}',
      claude_args: `--model openai/some-model --allowedTools mcp__extra
        --allowedTools "Bash(echo *)" --mcp-config '${JSON.stringify({ mcpServers: { extra: mcpServer() } })}'`,
    }
    const run = await job.run(dispatch, [], inputs, {
      env: { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'k' },
    })
    expect(run.code).toBe(0)
    expect(model.first).toMention('FROM THE PLUGIN')
    expect(model.results.map((result) => result?.text.trim())).toEqual(['echo:hi', 'teal'])
  })

  test('can read why the checks failed', async ({ job }) => {
    job.repository({}, { 'app.js': 'one\ndeux\n' })
    Object.assign(job.github.data, {
      'actions/runs': { total_count: 1, workflow_runs: [{ id: 8, name: 'CI', conclusion: 'failure' }] },
      'actions/runs/8/jobs': {
        total_count: 1,
        jobs: [{ id: 9, name: 'test', steps: [{ name: 'npm test', conclusion: 'failure' }] }],
      },
      log: `2019-05-15T15:20:38.123Z \u001b[31mexpected two\u001b[0m ghp_${'a'.repeat(36)}`,
    })
    const script = [
      call('mcp__github_ci__get_ci_status', { status: 'failure' }),
      call('mcp__github_ci__get_workflow_run_details', { run_id: 8 }),
      call('mcp__github_ci__download_job_log', { job_id: 9 }),
    ]
    const { model } = await job.run(pullMention('@reins why red?'), script)
    expect(model.results.map((result) => result?.text)).toEqual([
      'run 8, CI: failure',
      expect.stringContaining('failed: npm test'),
      'expected two ***',
    ])
  })

  test.for([
    [{ claude_args: '--max-turns many' }, 'claude_args: error: option'],
    [{ claude_args: '--model a\n--append-system-prompt "open' }, 'claude_args, line 2: " is not closed'],
    [{ claude_args: '--model a b' }, '"b" belongs to none'],
    [{ claude_args: '--settings a.json', settings: '{}' }, 'Give settings once'],
    [{ track_progress: 'yes' }, 'track_progress must be true or false'],
    [{ allowed_non_write_users: '*' }, 'Only people with write access'],
    [{ anthropic_api_key: '' }, 'ANTHROPIC_API_KEY'],
  ] as const)('with %j fails with the cause', async ([inputs, cause], { job }) => {
    const run = await job.run(mention('hello'), [], { prompt: 'go', ...inputs })
    expect(run).toMatchObject({ code: 1, outputs: { conclusion: 'failure' } })
    expect(run.stdout).toMention('::error::', cause)
    expect(run.model.requests).toEqual([])
  })
})
