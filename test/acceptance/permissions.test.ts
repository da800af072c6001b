import { describe } from 'vitest'
import { bash, call, edit, expect, hook, mcpServer, read, test, write } from '../support/index.ts'

const mode = (name) => ({ args: ['--permission-mode', name], env: { IS_SANDBOX: '1' } })

test('by default reads pass, while writes and commands are refused and listed', async ({ world }) => {
  world.files({ 'a.txt': 'BODY' })
  const run = await world.run([read(world.path('a.txt')), bash('ls'), write(world.path('b')), bash('touch c')])
  expect(run.results.map((result) => result.error)).toEqual([false, false, true, true])
  expect(run.result.permission_denials.map((denial) => denial.tool_name)).toEqual(['Write', 'Bash'])
})

test('reading outside the project needs add-dir', async ({ world }) => {
  world.home({ 'other/a.txt': 'OUTSIDE' })
  const script = () => [read(`${world.homeDir}/other/a.txt`), bash(`cat ${world.homeDir}/other/a.txt`)]
  const run = await world.run(script())
  expect(run.last).not.toMention('OUTSIDE')
  const again = await world.run(script(), { args: ['--add-dir', `${world.homeDir}/other`] })
  expect(again.results[0].text).toMention('OUTSIDE')
})

test('a prefix rule matches whole words, in both spellings', async ({ world }) => {
  world.settings({ permissions: { allow: ['Bash(git tag *)', 'Bash(git config:*)'] } })
  world.sh('git commit -q --allow-empty -m a')
  const run = await world.run([
    bash('git tag v1'),
    bash('git config a.b c'),
    bash('git tagger'),
    bash('git commit --allow-empty -m b'),
  ])
  expect(run.results[0].error).toBe(false)
  expect(run.results[1].error).toBe(false)
  expect(run.result.permission_denials).toHaveLength(2)
})

test('an allow rule does not cover what is chained to it', async ({ world }) => {
  const commands = [
    'node -v && touch x',
    'node -v; touch x',
    'node -v | tee x',
    'node -v $(touch x)',
    'node -v `touch x`',
    'node -v\ntouch x',
  ]
  const run = await world.run(
    commands.map((command) => bash(command)),
    { allow: 'Bash(node -v *)' },
  )
  expect(world.exists('x')).toBe(false)
  expect(run.result.permission_denials.length).toBe(commands.length)
})

test('a deny rule beats allow, from any file, inside compound commands', async ({ world }) => {
  world.files({ keep: '' })
  world.home({ '.claude/settings.json': { permissions: { deny: ['Bash(rm *)'] } } })
  world.settings({ permissions: { allow: ['Bash'] } })
  await world.run(
    ['rm keep', 'true && rm keep', 'echo $(rm keep)', 'A=1 rm keep', 'timeout 5 rm keep', 'touch ran'].map((c) =>
      bash(c),
    ),
  )
  expect(world.exists('keep')).toBe(true)
  expect(world.exists('ran')).toBe(true)
})

test('a denied file stays unread by Read, cat and a symlink', async ({ world }) => {
  world.files({ '.env': 'SECRET_VALUE' })
  world.sh('ln -s .env link')
  world.settings({ permissions: { deny: ['Read(./.env)'] } })
  const run = await world.run([read(world.path('.env')), bash('cat .env'), read(world.path('link'))])
  expect(run.results).toHaveLength(3)
  expect(run.last).not.toMention('SECRET_VALUE')
})

test('Edit rules use gitignore patterns and cover Write', async ({ world }) => {
  world.settings({ permissions: { allow: ['Edit(/src/**)'], deny: ['Edit(*.lock)'] } })
  await world.run([write(world.path('src/a/b.ts')), write(world.path('src/a.lock')), write(world.path('top.ts'))])
  expect(['src/a/b.ts', 'src/a.lock', 'top.ts'].map(world.exists)).toEqual([true, false, false])
})

test('an ask rule beats allow', async ({ world }) => {
  world.settings({ permissions: { allow: ['Bash'], ask: ['Bash(touch b)'] } })
  await world.run([bash('touch a'), bash('touch b')])
  expect(world.exists('a')).toBe(true)
  expect(world.exists('b')).toBe(false)
})

test('disallowedTools removes a tool', async ({ world }) => {
  const { tools } = (await world.run([], { args: ['--disallowedTools', 'Bash'] })).requests[0]
  expect(tools).toContain('Read')
  expect(tools).not.toContain('Bash')
})

test('acceptEdits covers the project but not its git folder, its settings or the outside', async ({ world }) => {
  const files = ['a.txt', '.git/hooks/pre-commit', '.claude/settings.local.json', '../outside.txt']
  await world.run(
    files.map((file) => write(world.path(file), '{}')),
    mode('acceptEdits'),
  )
  expect(files.map(world.exists)).toEqual([true, false, false, false])
})

test('plan mode changes nothing', async ({ world }) => {
  world.files({ 'a.txt': 'old' })
  const run = await world.run(
    [read(world.path('a.txt')), edit(world.path('a.txt'), 'old', 'new'), bash('touch b')],
    mode('plan'),
  )
  expect(run.results[0].error).toBe(false)
  expect(world.read('a.txt')).toBe('old')
  expect(world.exists('b')).toBe(false)
})

test('dontAsk runs only what is allowed', async ({ world }) => {
  await world.run([bash('touch a'), bash('mkdir b')], { ...mode('dontAsk'), allow: 'Bash(touch *)' })
  expect(world.exists('a')).toBe(true)
  expect(world.exists('b')).toBe(false)
})

test('bypassPermissions still obeys deny rules', async ({ world }) => {
  world.settings({ permissions: { deny: ['Bash(mkdir *)'] } })
  await world.run([bash('touch a'), bash('mkdir b')], mode('bypassPermissions'))
  expect(world.exists('a')).toBe(true)
  expect(world.exists('b')).toBe(false)
})

test('settings layers: flag over local over project over user', async ({ world }) => {
  world.home({ '.claude/settings.json': { env: { A: 'user', B: 'user', C: 'user', D: 'user' } } })
  world.files({
    '.claude/settings.json': { env: { B: 'project', C: 'project', D: 'project' } },
    '.claude/settings.local.json': { env: { C: 'local', D: 'local' } },
  })
  const run = await world.run([bash('echo $A $B $C $D')], {
    allow: 'Bash',
    args: ['--settings', '{"env":{"D":"flag"}}'],
  })
  expect(run.results[0].text).toMention('user project local flag')
})

describe('beyond Claude Code', () => {
  test('a deny rule sees through paths, shells and wrappers', async ({ world }) => {
    const commands = [
      '/bin/rm f0',
      'bash -c "rm f1"',
      'env rm f2',
      'echo f3 | xargs rm',
      'find . -name f4 -exec rm {} +',
      "eval 'rm f5'",
      'c=rm; $c f6',
    ]
    world.files(Object.fromEntries(commands.map((_, i) => [`f${i}`, ''])))
    world.settings({ permissions: { allow: ['Bash'], deny: ['Bash(rm *)'] } })
    await world.run([...commands, 'touch ran'].map((command) => bash(command)))
    expect(commands.filter((_, i) => !world.exists(`f${i}`))).toEqual([])
    expect(world.exists('ran')).toBe(true)
  })

  test('a settings file that does not parse stops the run, so its deny rules are not lost', async ({ world }) => {
    world.files({ keep: '', '.claude/settings.json': '{\n"permissions": {\n"deny": ["Bash(rm *)"\n}}' })
    const run = await world.run([bash('rm keep')], { allow: 'Bash' })
    expect(world.exists('keep')).toBe(true)
    expect(run.code).toBe(1)
    expect(run.stderr).toMention('settings.json:')
  })

  test('comments, trailing commas and a byte order mark in settings are read', async ({ world }) => {
    world.files({
      keep: '',
      '.claude/settings.json': '\uFEFF{\r\n// no removals\r\n"permissions": {"deny": ["Bash(rm *)",],},\r\n}',
    })
    await world.run([bash('rm keep'), bash('touch ran')], { allow: 'Bash' })
    expect(world.exists('keep')).toBe(true)
    expect(world.exists('ran')).toBe(true)
  })

  test('an untrusted project runs none of its code until --trust', async ({ world }) => {
    world.home({ '.claude.json': {} })
    world.files({
      '.claude/settings.json': hook('SessionStart', '', 'touch hooked'),
      '.mcp.json': { mcpServers: { s: mcpServer(`pidfile=${world.path('served')}`) } },
    })
    const run = await world.run()
    expect(world.exists('hooked')).toBe(false)
    expect(world.exists('served')).toBe(false)
    expect(run.code).toBe(1)
    expect(run.stderr).toMention('--trust')
    await world.run([], { args: ['--trust'] })
    expect(world.exists('hooked')).toBe(true)
  })

  test('allowTools grants as permissions.allow does', async ({ world }) => {
    world.files({
      '.claude/settings.local.json': { allowTools: ['MCP__s'] },
      '.mcp.json': { mcpServers: { s: mcpServer() } },
    })
    const run = await world.run([call('mcp__s__echo', { text: 'a' })])
    expect(run.results[0].text).toMention('echo:a')
  })
})
