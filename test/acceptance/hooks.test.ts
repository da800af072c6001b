import { describe } from 'vitest'
import {
  bash,
  call,
  expect,
  fromEvent,
  hook,
  hooks,
  parseJsonLines,
  printJson,
  read,
  say,
  test,
  write,
} from '../support/index.ts'

const ALL = { allow: 'Bash,Write,Edit' }
const waitFor = (file) => `for i in $(seq 300); do [ -e ${file} ] && break; sleep 0.1; done; [ -e ${file} ]`
const specific = (hookEventName, fields) => printJson({ hookSpecificOutput: { hookEventName, ...fields } })

test('exit 2 blocks the call and tells the model why', async ({ world }) => {
  world.files({ '.claude/hooks/guard.sh': '#!/bin/bash\nif grep -q forbidden; then echo NOT_THAT >&2; exit 2; fi\n' })
  world.settings(hook('PreToolUse', 'Bash', '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'))
  const run = await world.run([bash('touch forbidden'), bash('touch fine')], ALL)
  expect(world.exists('forbidden')).toBe(false)
  expect(world.exists('fine')).toBe(true)
  expect(run.results[0].error).toBe(true)
  expect(run.results[0].text).toMention('NOT_THAT')
})

test('a plain exit 1 does not block', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'echo lint warning >&2; exit 1'))
  await world.run([bash('touch a')], ALL)
  expect(world.exists('a')).toBe(true)
})

test('tool hooks get the event on standard input', async ({ world }) => {
  world.settings(hooks(hook('PreToolUse', 'Bash', 'cat > pre.json'), hook('PostToolUse', 'Bash', 'cat > post.json')))
  const run = await world.run([bash('echo hi')], ALL)
  const [pre, post] = [world.json('pre.json'), world.json('post.json')]
  expect(pre.hook_event_name).toBe('PreToolUse')
  expect(pre.tool_name).toBe('Bash')
  expect(pre.tool_input.command).toBe('echo hi')
  expect(pre.cwd).toBe(world.dir)
  expect(pre.session_id).toBe(run.result.session_id)
  expect(pre.permission_mode).toBe('default')
  expect(post.tool_use_id).toBe(pre.tool_use_id)
  expect(post.tool_response.stdout.trim()).toBe('hi')
  const answers = parseJsonLines(world.read(pre.transcript_path)).filter((entry) => entry.type === 'assistant')
  expect(answers[0].message).toMatchObject({ usage: { input_tokens: 100 }, content: [{ name: 'Bash' }] })
})

test('matchers: a name is exact, a list is any of them, the rest is a regular expression', async ({ world }) => {
  const matchers = ['Bash', 'Bas', 'Edit|Bash', '^Ba.*', '*', '', 'Write']
  world.settings({
    hooks: {
      PreToolUse: matchers.map((matcher, i) => ({ matcher, hooks: [{ type: 'command', command: `touch m${i}` }] })),
    },
  })
  await world.run([bash('echo')], ALL)
  expect(matchers.map((_, i) => world.exists(`m${i}`))).toEqual([true, false, true, true, true, true, false])
})

test('the if field starts the hook only for a matching command', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'echo x >> fired', { if: 'Bash(rm *)' }))
  await world.run([bash('touch a'), bash('echo ok && rm a')], ALL)
  expect(world.read('fired')).toBe('x\n')
})

test('a JSON deny blocks with its reason, and beats another hook that allows', async ({ world }) => {
  world.settings(
    hook('PreToolUse', 'Bash', [
      specific('PreToolUse', { permissionDecision: 'allow' }),
      specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'JSON_REASON' }),
    ]),
  )
  const run = await world.run([bash('touch a')], ALL)
  expect(world.exists('a')).toBe(false)
  expect(run.results[0].text).toMention('JSON_REASON')
})

test('a JSON allow skips the prompt but not a deny rule', async ({ world }) => {
  world.settings({
    ...hook('PreToolUse', 'Bash', specific('PreToolUse', { permissionDecision: 'allow' })),
    permissions: { deny: ['Bash(mkdir *)'] },
  })
  await world.run([bash('touch a'), bash('mkdir b')])
  expect(world.exists('a')).toBe(true)
  expect(world.exists('b')).toBe(false)
})

test('updatedInput replaces the call', async ({ world }) => {
  world.settings(
    hook(
      'PreToolUse',
      'Bash',
      specific('PreToolUse', { permissionDecision: 'allow', updatedInput: { command: 'touch new' } }),
    ),
  )
  await world.run([bash('touch old')])
  expect(world.exists('new')).toBe(true)
  expect(world.exists('old')).toBe(false)
})

test('PermissionRequest answers the prompt', async ({ world }) => {
  world.settings(hook('PermissionRequest', 'Bash', specific('PermissionRequest', { decision: { behavior: 'allow' } })))
  await world.run([bash('touch a')])
  expect(world.exists('a')).toBe(true)
})

test('PostToolUse formats the edited file', async ({ world }) => {
  world.settings(
    hook('PostToolUse', 'Edit|Write', `${fromEvent('event.tool_input.file_path')} | xargs sed -i s/ugly/tidy/`),
  )
  await world.run([write(world.path('a.txt'), 'ugly')], ALL)
  expect(world.read('a.txt')).toBe('tidy')
})

test('PostToolUse feedback reaches the model but undoes nothing', async ({ world }) => {
  world.settings(
    hook('PostToolUse', 'Write', [
      'echo TYPE_ERROR >&2; exit 2',
      specific('PostToolUse', { additionalContext: 'EXTRA_NOTE' }),
    ]),
  )
  const run = await world.run([write(world.path('a'))], ALL)
  expect(run.last).toMention('TYPE_ERROR', 'EXTRA_NOTE')
  expect(world.exists('a')).toBe(true)
})

test('a failed call fires PostToolUseFailure instead of PostToolUse', async ({ world }) => {
  world.settings(hooks(hook('PostToolUse', '', 'touch good'), hook('PostToolUseFailure', '', 'cat > bad.json')))
  await world.run([bash('exit 4')], ALL)
  expect(world.exists('good')).toBe(false)
  expect(world.json('bad.json').error).toBeTruthy()
})

test('UserPromptSubmit and SessionStart add context', async ({ world }) => {
  world.settings(
    hooks(
      hook('UserPromptSubmit', '', `echo "SAW_$(${fromEvent('event.prompt')})"`),
      hook('SessionStart', 'startup', specific('SessionStart', { additionalContext: 'START_NOTE' })),
    ),
  )
  const run = await world.run([], { prompt: 'WORD' })
  expect(run.first).toMention('SAW_WORD', 'START_NOTE')
})

test('UserPromptSubmit exit 2 keeps the prompt from the model', async ({ world }) => {
  world.settings(hook('UserPromptSubmit', '', 'touch fired; echo no >&2; exit 2'))
  const run = await world.run()
  expect(run.requests).toHaveLength(0)
  expect(world.exists('fired')).toBe(true)
})

test('CLAUDE_ENV_FILE reaches later commands', async ({ world }) => {
  world.settings(hook('SessionStart', '', 'echo "export FROM_HOOK=set" >> "$CLAUDE_ENV_FILE"'))
  const run = await world.run([bash('echo is-$FROM_HOOK')], ALL)
  expect(run.results[0].text).toMention('is-set')
})

test('Stop gates completion and sees stop_hook_active', async ({ world }) => {
  world.settings(hook('Stop', '', 'grep -q \'"stop_hook_active":true\' || { echo RUN_TESTS >&2; exit 2; }'))
  const run = await world.run([say('early'), say('really done')])
  expect(run.last).toMention('RUN_TESTS')
  expect(run.requests).toHaveLength(2)
  expect(run.result.result).toBe('really done')
})

test('a Stop hook that always blocks does not loop for ever', async ({ world }) => {
  world.settings(hook('Stop', '', printJson({ decision: 'block', reason: 'again' })))
  const { length } = (await world.run([], { fallback: say('done') })).requests
  expect(length).toBeGreaterThan(1)
  expect(length).toBeLessThan(30)
})

test('continue false ends the run', async ({ world }) => {
  world.settings(hook('PostToolUse', 'Bash', printJson({ continue: false, stopReason: 'halt' })))
  await world.run([bash('touch a'), bash('touch b')], ALL)
  expect(world.exists('a')).toBe(true)
  expect(world.exists('b')).toBe(false)
})

test('lifecycle events fire in order', async ({ world }) => {
  const events = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionEnd']
  world.settings(hooks(...events.map((event) => hook(event, '', `echo ${event} >> log`))))
  await world.run([bash('echo')], ALL)
  expect(world.read('log').trim().split('\n')).toEqual(events)
})

test('hooks from every settings file run, and identical ones once', async ({ world }) => {
  world.home({ '.claude/settings.json': hook('Stop', '', ['echo same >> log', 'echo user >> log']) })
  world.files({
    '.claude/settings.json': hook('Stop', '', ['echo same >> log']),
    '.claude/settings.local.json': hook('Stop', '', ['echo local >> log']),
  })
  await world.run()
  expect(world.read('log').trim().split('\n').toSorted()).toEqual(['local', 'same', 'user'])
})

test('matching hooks run in parallel', async ({ world }) => {
  const meet = (me, other) => `touch ${me}; ${waitFor(other)} && touch met-${me}`
  world.settings(hook('PreToolUse', 'Bash', [meet('a', 'b'), meet('b', 'a')]))
  await world.run([bash('echo')], ALL)
  expect(world.exists('met-a')).toBe(true)
  expect(world.exists('met-b')).toBe(true)
})

test('a slow hook is ended at its timeout', async ({ world }) => {
  world.settings(hook('PostToolUse', 'Bash', 'touch began; sleep 600', { timeout: 1 }))
  const run = await world.run([bash('echo')], ALL)
  expect(run.code).toBe(0)
  expect(world.exists('began')).toBe(true)
})

test('an async hook does not hold the call up', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Write', `${waitFor('a')} && touch after`, { async: true }))
  await world.run([write(world.path('a')), bash(waitFor('after'))], ALL)
  expect(world.exists('after')).toBe(true)
})

test('an http hook is posted the event and may deny', async ({ world }) => {
  const posted = []
  const before = (url) =>
    world.settings({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'http', url: `${url}/hook` }] }] } })
  const onOther = (path, body) => {
    if (path !== '/hook') return
    posted.push(JSON.parse(body).tool_name)
    return {
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: 'WEB_NO',
      },
    }
  }
  const run = await world.run([bash('touch a')], { ...ALL, before, onOther })
  expect(posted).toEqual(['Bash'])
  expect(world.exists('a')).toBe(false)
  expect(run.results[0].text).toMention('WEB_NO')
})

test('a prompt hook asks a model', async ({ world }) => {
  world.settings({
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'prompt', prompt: 'JUDGE_THIS $ARGUMENTS' }] }] },
  })
  const run = await world.run([bash('touch risky')], {
    ...ALL,
    routes: { JUDGE_THIS: [say('{"ok":false,"reason":"unsafe"}')] },
  })
  expect(run.seen.JUDGE_THIS[0].text).toMention('touch risky')
  expect(world.exists('risky')).toBe(false)
})

test('an agent hook looks with tools before it decides', async ({ world }) => {
  world.files({ 'policy.txt': 'POLICY_BODY' })
  world.settings({
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'agent', prompt: 'VERIFY_THIS $ARGUMENTS' }] }] },
  })
  const run = await world.run([bash('touch risky')], {
    ...ALL,
    routes: {
      VERIFY_THIS: [read(world.path('policy.txt')), call('StructuredOutput', { ok: false, reason: 'against policy' })],
    },
  })
  expect(run.seen.VERIFY_THIS[1].text).toMention('POLICY_BODY')
  expect(world.exists('risky')).toBe(false)
})

test('disableAllHooks and bare turn hooks off', async ({ world }) => {
  world.settings(hook('SessionStart', '', 'touch fired'))
  const runs = [
    await world.run([], { args: ['--settings', '{"disableAllHooks":true}'] }),
    await world.run([], { args: ['--bare'] }),
  ]
  expect(runs.map((run) => run.result.result)).toEqual(['done', 'done'])
  expect(world.exists('fired')).toBe(false)
})

describe('beyond Claude Code', () => {
  test('CLAUDE_FILE_PATH and CLAUDE_TOOL_NAME are set, as data', async ({ world }) => {
    world.settings(
      hook('PostToolUse', 'Edit|Write|MultiEdit', 'printf "%s %s" "$CLAUDE_TOOL_NAME" "$CLAUDE_FILE_PATH" > log'),
    )
    await world.run([write(world.path('a $(touch x).txt'))], ALL)
    expect(world.read('log')).toBe(`Write ${world.path('a $(touch x).txt')}`)
    expect(world.exists('x')).toBe(false)
  })

  test('a guard that prints BLOCKED and exits 1 blocks', async ({ world }) => {
    world.settings(
      hook(
        'PreToolUse',
        'Edit|Write',
        'case "$CLAUDE_FILE_PATH" in *.env) echo "BLOCKED: not that file" >&2; exit 1;; esac',
      ),
    )
    await world.run([write(world.path('.env')), write(world.path('a'))], ALL)
    expect(world.exists('.env')).toBe(false)
    expect(world.exists('a')).toBe(true)
  })

  test('flat entries, lower-case names and tool_input.path work', async ({ world }) => {
    world.files({ '.env': 'SECRET_VALUE', 'a.txt': 'PLAIN' })
    world.settings({
      hooks: {
        preToolUse: [
          {
            matcher: 'read|grep',
            command: `if ${fromEvent('event.tool_input.path')} | grep -q '[.]env'; then exit 2; fi`,
          },
        ],
      },
    })
    const run = await world.run([read(world.path('.env')), read(world.path('a.txt'))])
    expect(run.last).toMention('PLAIN')
    expect(run.last).not.toMention('SECRET_VALUE')
  })

  test('a guard that cannot start or times out blocks, and says so', async ({ world }) => {
    for (const guard of [
      hook('PreToolUse', 'Bash', './missing-guard.sh'),
      hook('PreToolUse', 'Bash', 'sleep 5', { timeout: 1 }),
    ]) {
      world.settings(guard)
      const run = await world.run([bash('touch a')], ALL)
      expect(world.exists('a')).toBe(false)
      expect(run.results[0].text).toMention(guard.hooks.PreToolUse[0].hooks[0].command)
    }
  })

  test('a deny survives stray text before its JSON', async ({ world }) => {
    world.settings(
      hook(
        'PreToolUse',
        'Bash',
        `echo "Welcome back"; ${specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'STILL_NO' })}`,
      ),
    )
    const run = await world.run([bash('touch a')], ALL)
    expect(world.exists('a')).toBe(false)
    expect(run.results[0].text).toMention('STILL_NO')
  })

  test('a guard with a relative path still guards after cd', async ({ world }) => {
    world.files({ 'sub/x': '', '.claude/hooks/guard.sh': '#!/bin/bash\nif grep -q forbidden; then exit 2; fi\n' })
    world.settings(hook('PreToolUse', 'Bash', '.claude/hooks/guard.sh'))
    await world.run([bash('cd sub'), bash('touch forbidden'), bash('touch fine')], ALL)
    expect(world.exists('sub/forbidden')).toBe(false)
    expect(world.exists('sub/fine')).toBe(true)
  })

  test('a misspelt event is reported with the likely name', async ({ world }) => {
    world.settings(hook('PreToolUsage', 'Bash', 'exit 2'))
    const run = await world.run()
    expect(run.stderr).toMention('PreToolUsage', 'PreToolUse')
  })
})
