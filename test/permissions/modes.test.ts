import { isVisible } from '../../src/permissions/visibility.ts'
import { PERMISSION_MODES } from '../../src/setup/types.ts'
import { expect, test } from '../support/index.ts'
import { checker, lines } from './check.ts'

test.for([
  ['default', 'allow ask ask ask ask ask'],
  ['acceptEdits', 'allow allow ask ask allow ask'],
  ['plan', 'allow deny deny deny deny ask'],
  ['dontAsk', 'allow deny deny deny deny deny'],
  ['bypassPermissions', 'allow allow allow allow allow allow'],
] as const)('%s mode', async ([mode, expected], { world }) => {
  const check = checker(world, { mode })
  const files = [check.read('a'), check.write('a'), check.write('.git/config'), check.write('../a')]
  const commands = ['mkdir a', 'make'].map(async (command) => (await check.shell(command)).behavior)
  expect((await Promise.all([...files, ...commands])).join(' ')).toBe(expected)
})

test('plan mode denies changes that bare allow rules would let through', async ({ world }) => {
  const check = checker(world, { mode: 'plan', allow: 'Bash Edit mcp__db' })
  const server = async (readOnly: boolean) =>
    (await check.call('mcp__db__query', { kind: 'external', readOnly })).behavior
  expect([await check.write('a'), await server(false), await server(true)]).toEqual(['deny', 'deny', 'allow'])
  expect(await check.exceptions('deny', ['touch a', 'ls > a', 'bash -c "touch a"'])).toEqual([])
})

test('in plan mode a rule that names a command still holds, unless it names an interpreter', async ({ world }) => {
  const check = checker(world, { mode: 'plan', allow: 'Bash(npm test *) Bash(node *)' })
  expect(await check.exceptions('allow', ['npm test 2>&1 | tail'])).toEqual([])
  expect(await check.exceptions('deny', ['npm test > out.txt', 'npm test | tee out.txt'])).toEqual([])
  expect(await check.shell('node x.js')).toMatchObject({ behavior: 'ask', insistent: true })
})

test('acceptEdits lets file commands work inside the project alone', async ({ world }) => {
  world.files({ 'a.txt': '', 'src/a.ts': '', 'kit/.mcp.json': '', 'stage/.claude/settings.json': '' })
  world.sh('ln -s ../../home src/out')
  const check = checker(world, { mode: 'acceptEdits' })
  const allowed = lines`
    mkdir -p a/b && touch a/b/c && cp a.txt a/b && mv a.txt b.txt && rm -r a
    sed -i 's/a/b/' src/*.ts
    cp a.txt a.bak && mv a.bak a.txt && cat a.txt
    cat > notes.md <<EOF⏎text⏎EOF
  `
  const asked = lines`
    touch ../a
    touch src/out/a
    cp a.txt ~
    cp -t .. a.txt
    cp ~/.gitconfig a
    cp kit/.mcp.json .
    cp -r kit/. .
    cp -r stage/.claude .
    mv src moved && touch moved/out/a
    rm -r .git
    echo x > .git/hooks/pre-commit
    sed -i 's/a/b/e' a.txt
    sed -i'../*' p a.txt
    cd .. && touch a
    touch $NAME
    cp a.txt .git/config $(find . -name none)
    rm -f /dev/null
    mv a.txt /dev/null
    mv /dev/null a
  `
  expect([await check.exceptions('allow', allowed), await check.exceptions('ask', asked)]).toEqual([[], []])
})

test('protected paths ask ahead of allow rules', async ({ world }) => {
  world.sh('ln -s .git/hooks hooks')
  const check = checker(world, { allow: 'Edit Edit(**) Bash' })
  const paths = ['.claude/settings.json', 'a/.NPMRC', 'hooks/pre-push', '../home/.reins/trust.json', '.gitignore']
  expect(await Promise.all(paths.map(check.write))).toEqual(['ask', 'ask', 'ask', 'ask', 'allow'])
  expect(await check.exceptions('ask', ['echo x >> ~/.bashrc', 'ls | tee .mcp.json'])).toEqual([])
})

// These commands are only judged. None of them is run.
test.for(PERMISSION_MODES)('a critical removal is never allowed in %s mode', async (mode, { world }) => {
  const commands = lines`
    rm -r "$DIR"
    rm -rf "$DIR"/*
    rm -rf "$PREFIX/usr"
    rm -rf $(cat list)
    rm -rf /
    rm -rf /usr/
    rm -rf ~
    rm -rf ~/*
    rm --recursive "$HOME"
    rm -rf .
    rm -rf *
    rm -rf ../project
    rm -rf ../p*
    cd .. && rm -rf project
    cd "$DIR" && rm -rf *
    DIR=..; rm -r "$DIR"
    DIR=build; read DIR; rm -r "$DIR"
    DIR=; rm -rf "$DIR/"
    sudo /bin/rm -rf ~
    echo $(bash -c 'rm -rf ~')
    echo ~ | xargs rm -rf
    find ~ -delete
    find ~ | xargs rm -rf
    rmdir ..
    rm -rf $(find .. -name project)
  `
  const wanted = mode === 'plan' || mode === 'dontAsk' ? 'deny' : 'ask'
  expect(await checker(world, { mode, allow: 'Bash' }).exceptions(wanted, commands)).toEqual([])
})

test('everyday removals are not critical', async ({ world }) => {
  const commands = lines`
    rm -rf build node_modules dist/*
    rm -f *.log "$FILE"
    rm -rf "$OUT/coverage"
    cd build && rm -rf *
    DIR=build; rm -r "$DIR"
    work=$(mktemp -d); rm -rf "$work"
    work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
    for d in a b; do rm -r $d; done
    find . -name __pycache__ -exec rm -rf {} +
    find . -name '*.pyc' -delete
  `
  expect(await checker(world, { allow: 'Bash' }).exceptions('allow', commands)).toEqual([])
})

test('rules on hosts, servers, agents, skills and inputs', async ({ world }) => {
  const check = checker(world, {
    allow: 'WebFetch(domain:*.example.com) WebFetch(domain:Docs.Test) mcp__db mcp__git__get_* mcp__* Skill(lint *)',
    ask: 'Agent(model:opus)',
    deny: 'Task(Explore) Skill(deploy) mcp__db__drop Bash(run_in_background:true)',
  })
  const verdicts = async (decisions: Promise<{ behavior: string }>[]) =>
    (await Promise.all(decisions)).map(({ behavior }) => behavior).join(' ')
  const urls = [
    'https://a.b.example.com',
    'https://DOCS.test./a',
    'https://example.com',
    'https://docs.test@other.test',
  ]
  expect(await verdicts(urls.map((url) => check.call('WebFetch', { kind: 'fetch', url })))).toBe('allow allow ask ask')
  const tools = ['mcp__db__query', 'mcp__git__get_log', 'mcp__db__drop', 'mcp__db2__query', 'mcp__git__push']
  expect(await verdicts(tools.map((tool) => check.call(tool, { kind: 'external', readOnly: false })))).toBe(
    'allow allow deny ask ask',
  )
  expect(
    await verdicts([
      check.call('Agent', { kind: 'internal', subject: 'Plan' }),
      check.call('Agent', { kind: 'internal', subject: 'Explore' }),
      check.call('Agent', { kind: 'internal', subject: 'Plan' }, { model: 'opus' }),
      check.call('Skill', { kind: 'internal', subject: 'deploy now' }),
      check.call('Skill', { kind: 'external', readOnly: true, subject: 'lint src' }),
      check.call('Bash', { kind: 'shell', command: 'ls' }, { run_in_background: true }),
    ]),
  ).toBe('allow deny ask deny allow deny')
})

test('only a bare deny rule or a limit hides a tool', async ({ world }) => {
  const { policy } = checker(world, {
    deny: 'Bash(*) Read(.env) mcp__db__*',
    tools: 'Bash, Read, Edit(src/**), mcp__db, mcp__git',
  })
  const tools = ['Bash', 'Read', 'Edit', 'Write', 'mcp__db__query', 'mcp__git__log']
  expect(tools.filter((tool) => isVisible(tool, policy))).toEqual(['Read', 'Edit', 'mcp__git__log'])
})
