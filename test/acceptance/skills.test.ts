import { describe } from 'vitest'
import { bash, call, expect, markdown, say, test } from '../support/index.ts'

const skill = (name, front, body) => ({
  [`.claude/skills/${name}/SKILL.md`]: markdown({ description: `ABOUT_${name}`, ...front }, body),
})

test('only the description is sent until the model loads the skill', async ({ world }) => {
  world.files(skill('review', {}, 'REVIEW_BODY'))
  const run = await world.run([call('Skill', { skill: 'review' })])
  expect(run.first).toMention('ABOUT_review')
  expect(run.first).not.toMention('REVIEW_BODY')
  expect(run.last).toMention('REVIEW_BODY', world.path('.claude/skills/review'))
})

test('a slash command substitutes its arguments', async ({ world }) => {
  world.files(skill('fix', {}, 'all=[$ARGUMENTS] zero=[$0] one=[$1] dir=${CLAUDE_SKILL_DIR}'))
  const run = await world.run([], { prompt: '/fix 42 "two words"' })
  expect(run.first).toMention(
    'all=[42 "two words"] zero=[42] one=[two words]',
    `dir=${world.path('.claude/skills/fix')}`,
  )
})

test('arguments that the body never names are appended', async ({ world }) => {
  world.files(skill('fix', {}, 'FIX_BODY'))
  const { first } = await world.run([], { prompt: '/fix LOOSE_ARG' })
  expect(first.slice(first.indexOf('FIX_BODY'))).toMention('LOOSE_ARG')
})

test('an inline command runs before the model sees the skill', async ({ world }) => {
  world.files({
    ...skill('show', { 'allowed-tools': 'Bash(cat *)' }, 'Issue: !`cat $ARGUMENTS.txt`'),
    '42.txt': 'ISSUE_TEXT',
  })
  const run = await world.run([], { prompt: '/show 42' })
  expect(run.first).toMention('Issue: ISSUE_TEXT')
})

test('an argument cannot smuggle a command into an inline one', async ({ world }) => {
  world.files(skill('show', { 'allowed-tools': 'Bash(echo *)' }, '!`echo $ARGUMENTS`'))
  const run = await world.run([], { prompt: '/show 1; touch x' })
  expect(run.result).toBeTruthy()
  expect(world.exists('x')).toBe(false)
})

test('allowed-tools approves those calls while the skill runs', async ({ world }) => {
  world.files(skill('make', { 'allowed-tools': 'Bash(touch *), Read' }, 'body'))
  await world.run([bash('touch a'), bash('mkdir b')], { prompt: '/make' })
  expect(world.exists('a')).toBe(true)
  expect(world.exists('b')).toBe(false)
})

test('disable-model-invocation leaves the skill to the user', async ({ world }) => {
  world.files(skill('deploy', { 'disable-model-invocation': true }, 'DEPLOY_BODY'))
  const run = await world.run([call('Skill', { skill: 'deploy' })])
  expect(run.last).not.toMention('ABOUT_deploy', 'DEPLOY_BODY')
  const again = await world.run([], { prompt: '/deploy' })
  expect(again.first).toMention('DEPLOY_BODY')
})

test('a personal skill wins over the project’s, and a skill over a command', async ({ world }) => {
  world.home(skill('a', {}, 'FROM_HOME'))
  world.files({
    ...skill('a', {}, 'FROM_PROJECT'),
    ...skill('b', {}, 'FROM_SKILL'),
    '.claude/commands/b.md': 'FROM_COMMAND',
  })
  const run = await world.run([], { prompt: '/a' })
  expect(run.first).toMention('FROM_HOME')
  const again = await world.run([], { prompt: '/b' })
  expect(again.first).toMention('FROM_SKILL')
})

test('command files work, with loose frontmatter and a model', async ({ world }) => {
  world.files({
    '.claude/commands/db/migrate.md': markdown(
      {
        description: 'Migrate: safely',
        'argument-hint': '[--dry-run] [--target VERSION]',
        'allowed-tools': '[Bash, Read]',
        model: 'haiku',
      },
      'MIGRATE $ARGUMENTS',
    ),
  })
  const run = await world.run([bash('touch a')], {
    prompt: '/db:migrate --dry-run',
    env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'small-model' },
  })
  expect(run.first).toMention('MIGRATE --dry-run')
  expect(run.requests[0].body.model).toBe('small-model')
  expect(world.exists('a')).toBe(true)
})

test('context fork runs the skill in a subagent', async ({ world }) => {
  world.files(skill('audit', { context: 'fork', agent: 'Explore' }, 'AUDIT_BODY'))
  const run = await world.run([call('Skill', { skill: 'audit' })], {
    prompt: 'MAIN_PROMPT',
    allow: 'Skill',
    routes: { AUDIT_BODY: [say('AUDIT_RESULT')] },
  })
  expect(run.seen.AUDIT_BODY[0].text).not.toMention('MAIN_PROMPT')
  expect(run.seen.AUDIT_BODY[0].tools).not.toContain('Write')
  expect(run.last).toMention('AUDIT_RESULT')
  expect(run.last).not.toMention('AUDIT_BODY')
})

test('hooks in a skill’s frontmatter run once it is used', async ({ world }) => {
  world.files(
    skill(
      'safe',
      {
        hooks: JSON.stringify({
          PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'echo x >> fired' }] }],
        }),
      },
      'body',
    ),
  )
  await world.run([bash('echo 1'), call('Skill', { skill: 'safe' }), bash('echo 2')], { allow: 'Bash,Skill' })
  expect(world.read('fired')).toBe('x\n')
})

test('a skill saved with CRLF or behind a symlink loads', async ({ world }) => {
  world.files({ 'elsewhere/s/SKILL.md': '---\r\ndescription: ABOUT_linked\r\n---\r\nbody\r\n' })
  world.sh('mkdir -p .claude/skills && ln -s ../../elsewhere/s .claude/skills/s')
  const run = await world.run()
  expect(run.first).toMention('ABOUT_linked')
})

describe('beyond Claude Code', () => {
  test('lower-case $arguments is substituted', async ({ world }) => {
    world.files({ '.claude/commands/audit.md': 'Audit [$arguments] now' })
    const run = await world.run([], { prompt: '/audit src/api/' })
    expect(run.first).toMention('Audit [src/api/] now')
  })
})
