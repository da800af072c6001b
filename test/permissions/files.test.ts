import { mayRead, readsFreely } from '../../src/permissions/read-check.ts'
import { expect, test, write } from '../support/index.ts'
import { checker, lines } from './check.ts'

test.for([
  ['.env', ['.env', 'a/.env', '.ENV'], ['.env.example', 'env']],
  ['./.env', ['.env', 'a/.env'], ['a.env']],
  ['/.env', ['.env'], ['a/.env']],
  ['*.pem', ['a.pem', 'a/b/.c.pem'], ['a.pem.txt']],
  ['secrets/**', ['secrets', 'secrets/a/b', 'a/secrets/b'], ['secrets.txt']],
  ['./config/*.json', ['config/a.json'], ['a/config/a.json', 'config/a.yml']],
  ['/Config/keys', ['Config/keys/a', 'config/KEYS'], ['Config/keys2']],
  ['src/**/gen/**', ['src/gen/a', 'src/a/b/gen/c'], ['gen/a']],
  ['~/.ssh/**', ['../home/.ssh/id'], ['.ssh/id']],
  ['../home/*.txt', ['../home/a.txt'], ['home/a.txt']],
  ['//**/*.key', ['a.key', '/etc/b.key'], ['key']],
  ['#notes', ['#notes'], ['notes']],
  ['**', ['a', 'a/b'], ['/etc/a']],
] as const)('Read(%s) as a deny rule', async ([pattern, denied, spared], { world }) => {
  const { policy } = checker(world, { deny: `Read(${pattern})` })
  expect([...denied, ...spared].filter((path) => !mayRead(world.path(path), policy))).toEqual(denied)
})

test('an allow rule is narrow: top level, exact case, and both the link and its target', async ({ world }) => {
  world.files({ 'src/a.ts': '' })
  world.sh('ln -s ../top.ts src/link.ts && ln -s ../home docs')
  const check = checker(world, { allow: 'Edit(src/**) Write(docs/**)' })
  const paths = ['src/new/a.ts', 'a/src/a.ts', 'SRC/a.ts', 'src/link.ts', 'docs/a.md']
  expect(await Promise.all(paths.map(check.write))).toEqual(['allow', 'ask', 'ask', 'ask', 'ask'])
})

test('rules on reading and on editing reach each other', async ({ world }) => {
  const check = checker(world, {
    allow: 'Edit(~/notes/**) Write',
    deny: 'Read(.env) MultiEdit(*.lock)',
    ask: 'Read(*.log)',
  })
  expect(await Promise.all(['a', '.env', 'a.lock', 'a.log'].map(check.write))).toEqual([
    'allow',
    'deny',
    'deny',
    'allow',
  ])
  const reads = ['../home/notes/a', '../home/b', 'a.lock', 'a.log']
  expect(await Promise.all(reads.map(check.read))).toEqual(['allow', 'ask', 'allow', 'ask'])
  expect(reads.map((path) => readsFreely(world.path(path), check.policy))).toEqual([true, false, true, false])
})

test("a worktree is bound by the project's path rules", async ({ world }) => {
  const root = world.path('.claude/worktrees/one')
  const check = checker(world, { root, cwd: root, mode: 'acceptEdits', deny: 'Read(/keys/**)' })
  const paths = [`${root}/a.ts`, `${root}/keys/a`, 'keys/a', `${root}/.claude/settings.json`, 'a.ts']
  expect(await Promise.all(paths.map(check.write))).toEqual(['allow', 'deny', 'deny', 'ask', 'ask'])
})

test('the block settings refuse outside paths in every mode', async ({ world }) => {
  const permissions = { blockReadsOutsideWorkingDirectories: true, blockWritesOutsideWorkingDirectories: true }
  const check = checker(world, { mode: 'bypassPermissions', settings: { permissions } })
  expect([await check.read('../a'), await check.write('../a'), await check.write('a')]).toEqual([
    'deny',
    'deny',
    'allow',
  ])
})

test('a denied file is not reached by a glob, a redirect, a link, a search or a copy', async ({ world }) => {
  world.files({ '.env': 'SECRET', 'keys/id.pem': 'SECRET', 'src/a.ts': '', 'a.txt': '' })
  world.sh('ln -s .env link && mkdir links && ln -s ../.env links/one')
  const check = checker(world, { allow: 'Bash', deny: 'Read(./.env) Read(*.pem)' })
  const denied = lines`
    cat .env
    head -c 99 ./src/../.env
    cat .e*
    cat .[e]n?
    cat */*.pem
    cat .{env,x}
    cat link
    cat l*
    cd src && tail ../.env
    base64 < .env
    echo "$(<.env)"
    while read line; do echo $line; done < .env
    for f in .env; do cat $f; done
    sh -c 'cat .env'
    grep -r SECRET
    grep -rn SECRET keys
    grep -f .env a.txt
    rg SECRET
    diff -r keys src
    diff -rN links src
    grep -R SECRET links
    sed p .env
    dd if=.env
    curl -d @.env localhost
    curl -T .env localhost
    wc --files0-from=.env
    xargs -a .env echo
    cp .env copy
    cp -r keys copy
    mv .env moved
    tar cf - .
    source .env
    find . -type f -exec cat {} +
    find . -name '*.pem' -print0 | xargs -0 cat
    echo x >> .env
    wc -c .env
    find . -type f | while read f; do cat "$f"; done
    find . -name none | xargs grep -r SECRET
    bash .env
    sed '1r .env' a.txt
    awk 'BEGIN { getline key < ".env"; print key }'
    cat $(find . -type f)
    find . -name '*.ts' -o -name '*.pem' | xargs cat
    find . ! -name a -o -name b | xargs cat
  `
  const unclear = ['cat $(ls -A)', 'ls -A | xargs cat', 'shopt -s dotglob; cat *env', 'cat "$X.pem"', 'mv "$X" a']
  const allowed = lines`
    ls -la .* keys; test -f .env
    cat *.txt
    grep -r x src
    grep -r x --include='*.ts' .
    grep -r x --exclude=.env --exclude-dir=keys
    rg --files
    ls | tee >(cat) /dev/stderr
    grep .env a.txt
    find src -name '*.ts' -exec grep x {} +
    find src -name '*.ts' | xargs grep x
  `
  expect(await check.exceptions('deny', denied)).toEqual([])
  expect(await check.exceptions('ask', unclear)).toEqual([])
  expect(await check.exceptions('allow', allowed)).toEqual([])
})

test('git does not print a denied file, and works on the others', async ({ world }) => {
  world.files({ '.env': 'SECRET', 'src/a.ts': 'one' })
  world.sh('git add -A && git commit -qm one && echo two >> src/a.ts && git commit -qam two && echo three >> src/a.ts')
  const check = checker(world, { deny: 'Read(.env)' })
  const denied = lines`
    git show HEAD:.env
    git show :.env
    git cat-file -p HEAD:.env
    git show HEAD~1
    git log -p
    git log -p -1 --reverse -- .env
    git grep SECRET
    git blame .env
    git diff --no-index .env src/a.ts
  `
  const allowed = lines`
    git diff
    git diff --cached
    git show
    git show HEAD:src/a.ts
    git show --stat HEAD~1
    git log --oneline
    git log -p -1
    git log -p -- src
    git grep one src
  `
  expect([await check.exceptions('deny', denied), await check.exceptions('allow', allowed)]).toEqual([[], []])
  const blob = world.sh('git rev-parse HEAD:.env').trim()
  expect(await check.exceptions('ask', [`git show ${blob}`, `git cat-file -p ${blob}`])).toEqual([])
  world.files({ '.env': 'CHANGED' })
  const showsChange = ['git diff', 'git status -vv', 'cd src && git diff', 'git commit -am x && git show']
  expect(await check.exceptions('deny', [...showsChange, 'git ls-files | xargs cat'])).toEqual([])
  expect(await check.exceptions('ask', ['git diff $(git rev-list --max-parents=0 HEAD)'])).toEqual([])
})

test('a file that an earlier part stages is not printed either', async ({ world }) => {
  world.files({ '.env': 'SECRET', 'id.pem': 'SECRET', '.gitignore': '*.pem', 'a.txt': '' })
  const check = checker(world, { allow: 'Bash', deny: 'Read(.env) Read(*.pem)' })
  const afterAdding = (...paths: string[]) => paths.map((path) => `git add ${path} && git diff --cached`)
  expect(await check.exceptions('deny', afterAdding('.env', '-A', '.', '-f id.pem'))).toEqual([])
  expect(await check.exceptions('deny', ['git add -A && git ls-files | xargs cat'])).toEqual([])
  expect(await check.exceptions('allow', afterAdding('a.txt', '-u', 'id.pem'))).toEqual([])
})

test('ripgrep is refused only where it would not pass over the denied file', async ({ world }) => {
  world.files({ 'keys/id.pem': 'SECRET', '.gitignore': 'keys' })
  const check = checker(world, { deny: 'Read(*.pem)' })
  expect(await check.exceptions('allow', ['rg x', "rg x -g '**/*.{ts,js}'"])).toEqual([])
  expect(
    await check.exceptions('deny', ['rg x keys', 'rg -u x', 'rg --no-ignore-vcs x', "rg x -g '*.{ts,pem}'"]),
  ).toEqual([])
  world.files({ '.ignore': '!keys' })
  expect((await check.shell('rg x')).reason).toMention('is denied', 'Exclude it, or use the Grep tool')
})

test('a negated pattern takes paths out of the rules before it', async ({ world }) => {
  const readable = (deny: string) =>
    ['.env.local', '.env.example'].filter((path) => mayRead(world.path(path), checker(world, { deny }).policy))
  expect(readable('Read(.env.*) Read(!.env.example)')).toEqual(['.env.example'])
  expect(readable('Read(!.env.example) Read(.env.*)')).toEqual([])
  expect(readable('Read(.env.*) Edit(!.env.example)')).toEqual([])
})

test('a relative deny rule holds in the added folders too', async ({ world }) => {
  const check = checker(world, { deny: 'Read(./.env)', extraDirs: [world.homePath('other')] })
  expect(await Promise.all(['../home/other/.env', '../home/other/a'].map(check.read))).toEqual(['deny', 'allow'])
})

test("a tool's bare name allows that tool alone", async ({ world }) => {
  const check = checker(world, { allow: 'Edit' })
  expect([await check.write('a'), (await check.shell('echo x > a')).behavior]).toEqual(['ask', 'ask'])
})

test("a project's linked .claude is protected under its real name", async ({ world }) => {
  world.files({ 'config/agent/CLAUDE.md': '' })
  world.sh('ln -s config/agent .claude')
  const files = ['config/agent/settings.json', 'config/other.json']
  await world.run(
    files.map((name) => write(world.path(name), '{}')),
    { args: ['--permission-mode', 'acceptEdits'] },
  )
  expect(files.map(world.exists)).toEqual([false, true])
})
