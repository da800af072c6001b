import { describe } from 'vitest'
import { agent, bash, call, expect, hook, hooks, markdown, say, test, together, write } from '../support/index.ts'

const define = (name, front, body = 'AGENT_PROMPT') => ({
  [`.claude/agents/${name}.md`]: markdown({ name, description: `ABOUT_${name}`, ...front }, body),
})
const task = (prompt) => agent('general-purpose', prompt)

test('a subagent has its own context and returns only its answer', async ({ world }) => {
  world.files(define('reviewer', {}))
  const run = await world.run([agent('reviewer', 'SUB_TASK')], {
    prompt: 'MAIN_PROMPT',
    routes: { SUB_TASK: [bash('echo SUB_NOISE'), say('SUB_ANSWER')] },
  })
  expect(run.first).toMention('ABOUT_reviewer')
  expect(run.seen.SUB_TASK[0].text).toMention('AGENT_PROMPT')
  expect(run.seen.SUB_TASK[0].text).not.toMention('MAIN_PROMPT')
  expect(run.last).toMention('SUB_ANSWER')
  expect(run.last).not.toMention('SUB_NOISE')
  expect(run.events.some((event) => event.parent_tool_use_id)).toBe(true)
})

test('tools and model in the definition hold', async ({ world }) => {
  world.files(define('reader', { tools: 'Read', model: 'haiku' }))
  const run = await world.run([agent('reader', 'SUB_TASK')], {
    allow: 'Write',
    env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'small-model' },
    routes: { SUB_TASK: [write(world.path('a'))] },
  })
  expect(run.seen.SUB_TASK[0].tools).toEqual(['Read'])
  expect(run.seen.SUB_TASK[0].body.model).toBe('small-model')
  expect(world.exists('a')).toBe(false)
})

test('Explore and Plan cannot write', async ({ world }) => {
  const run = await world.run([agent('Explore', 'TASK_A'), agent('Plan', 'TASK_B')], {
    allow: 'Write',
    routes: { TASK_A: [write(world.path('a'))], TASK_B: [write(world.path('b'))] },
  })
  expect(run.seen.TASK_A).toHaveLength(2)
  expect(run.seen.TASK_B).toHaveLength(2)
  expect(world.exists('a')).toBe(false)
  expect(world.exists('b')).toBe(false)
})

test('hooks and deny rules bind subagents', async ({ world }) => {
  world.settings({
    ...hook('PreToolUse', 'Write', 'cat > seen.json; exit 2'),
    permissions: { deny: ['Bash(mkdir *)'] },
  })
  await world.run([agent('general-purpose', 'SUB_TASK')], {
    allow: 'Bash,Write',
    routes: { SUB_TASK: [write(world.path('a')), bash('mkdir b')] },
  })
  expect(world.exists('a')).toBe(false)
  expect(world.exists('b')).toBe(false)
  expect(world.json('seen.json').agent_type).toBe('general-purpose')
})

test('SubagentStart and SubagentStop fire', async ({ world }) => {
  world.settings(
    hooks(hook('SubagentStart', 'Explore', 'echo start >> log'), hook('SubagentStop', 'Explore', 'echo stop >> log')),
  )
  await world.run([agent('Explore', 'SUB_TASK')], { routes: { SUB_TASK: [] } })
  expect(world.read('log')).toBe('start\nstop\n')
})

test('maxTurns and preloaded skills hold', async ({ world }) => {
  world.files({
    ...define('brief', { maxTurns: 2, skills: '[style]' }),
    '.claude/skills/style/SKILL.md': markdown({ description: 'd' }, 'STYLE_BODY'),
  })
  const run = await world.run([agent('brief', 'SUB_TASK')], {
    routes: { SUB_TASK: [1, 2, 3, 4].map((n) => bash(`echo ${n}`)) },
  })
  expect(run.seen.SUB_TASK[0].text).toMention('STYLE_BODY')
  expect(run.seen.SUB_TASK).toHaveLength(2)
})

test('subagents of one turn run side by side', async ({ world }) => {
  const arrived = []
  const meet = async () => {
    arrived.push(true)
    await expect.poll(() => arrived).toHaveLength(2)
    return say('MET_THE_OTHER')
  }
  const run = await world.run([together(task('TASK_A'), task('TASK_B'))], {
    routes: { TASK_A: [meet], TASK_B: [meet] },
  })
  expect(run.results).toHaveLength(2)
  for (const result of run.results) expect(result.text).toMention('MET_THE_OTHER')
})

test('the spawn depth limit holds', async ({ world }) => {
  const nestedRequests = async (depth) => {
    const env = { CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH: depth }
    const run = await world.run([task('TASK_A')], { env, routes: { TASK_B: [], TASK_A: [task('TASK_B')] } })
    return run.seen.TASK_B
  }
  expect(await nestedRequests('1')).toHaveLength(0)
  expect(await nestedRequests('2')).toHaveLength(1)
})

test('a background subagent reports back before the run ends', async ({ world }) => {
  world.files(define('slow', { background: true }))
  let parentWentOn = false
  const goOn = () => {
    parentWentOn = true
    return say('waiting')
  }
  const late = async () => {
    await expect.poll(() => parentWentOn).toBe(true)
    return say('LATE_ANSWER')
  }
  const start = call('Agent', { subagent_type: 'slow', prompt: 'SUB_TASK', description: 'work' })
  const run = await world.run([start, goOn], { routes: { SUB_TASK: [late] } })
  expect(run.requests[1].text).not.toMention('LATE_ANSWER')
  expect(run.last).toMention('LATE_ANSWER')
})

test('worktree isolation keeps the work out of the checkout, and keeps it', async ({ world }) => {
  world.files(define('isolated', { isolation: 'worktree' }))
  world.sh('git add -A && git commit -qm start')
  await world.run([agent('isolated', 'SUB_TASK')], { allow: 'Bash', routes: { SUB_TASK: [bash('touch made')] } })
  expect(world.exists('made')).toBe(false)
  expect(world.sh("git worktree list --porcelain | sed -n 's/^worktree //p' | xargs ls")).toMention('made')
})

test('the agent flag runs the whole task as an agent given inline', async ({ world }) => {
  const run = await world.run([], {
    args: [
      '--agents',
      JSON.stringify({ solo: { description: 'd', prompt: 'SOLO_PROMPT', tools: ['Read'] } }),
      '--agent',
      'solo',
    ],
  })
  expect(run.first).toMention('SOLO_PROMPT')
  expect(run.requests[0].tools).toEqual(['Read'])
})

describe('beyond Claude Code', () => {
  test('the built-in Bash agent has Bash alone', async ({ world }) => {
    const run = await world.run([agent('Bash', 'SUB_TASK')], { routes: { SUB_TASK: [] } })
    expect(run.seen.SUB_TASK[0]?.tools).toEqual(['Bash'])
  })
})
