import { conditionTest } from '../../src/permissions/condition.ts'
import { parseToolPatterns } from '../../src/setup/rules/grammar.ts'
import { expect, test } from '../support/index.ts'
import { checker, lines } from './check.ts'

test('an allow rule covers its own command, under harmless wrappers', async ({ world }) => {
  const check = checker(world, { allow: 'Bash(npm test *) Bash(git commit:*) Bash(make) Bash(* --help) Bash(find *)' })
  const allowed = lines`
    npm test
    npm  "test" -- --watch=false 2>&1 | tail -20
    CI=1 timeout 60 nice -n 5 npm test
    time make
    git commit -m "$(cat <<'EOF'⏎Fix it; rm -rf x⏎EOF⏎)"
    cargo --help
    ls | xargs npm test
    make && ls && npm test && git status && git commit -m a && echo done
  `
  const asked = lines`
    npm tests
    make install
    ls | xargs make
    npm test && touch x
    npm test $(touch x)
    npm test > out.txt
    NODE_OPTIONS=--require=x npm test
    ./npm test
    sudo npm test
    env npm test
    time -o x npm test
    find . -delete
    find . -exec npm test ';'
  `
  expect([await check.exceptions('allow', allowed), await check.exceptions('ask', asked)]).toEqual([[], []])
})

test('a wildcard rule on a file command does not open the rest of the disk', async ({ world }) => {
  const check = checker(world, { allow: 'Bash(cat *) Bash(touch *) Bash(tee *) Bash(git *) Bash(head ~/notes/*)' })
  const allowed = ['cat a', 'touch a', 'ls | tee a', 'git -C ../home status', 'head ~/notes/a']
  const asked = ['cat ~/.gitconfig', 'touch ../a', 'ls | tee ../a']
  expect([await check.exceptions('allow', allowed), await check.exceptions('ask', asked)]).toEqual([[], []])
})

test('the question names the one part of a chain that is not allowed', async ({ world }) => {
  const decision = await checker(world, { allow: 'Bash(make *)' }).shell(
    'make a && ls && pwd && npm ci && make b && id',
  )
  expect(decision.reason).toBe('`npm ci` needs approval.')
  expect(decision.parts?.map(({ behavior }) => behavior).join()).toBe('allow,allow,allow,ask,allow,allow')
})

test('a deny rule sees through paths, wrappers, shells and syntax', async ({ world }) => {
  const check = checker(world, { allow: 'Bash', deny: 'Bash(rm *) Bash(git push *)' })
  const commands = lines`
    /bin/rm f
    \rm f
    r"m" f
    $'\x72m' f
    {rm,f}
    A=1 command rm f
    env -i A=1 rm f
    env -S 'rm f'
    sudo -u me nice timeout -s KILL 5 rm f
    exec -a x rm f
    busybox rm f
    flock lock -c 'rm f'
    watch -n 1 rm f
    bash -c "rm f"
    sh -eo pipefail -c 'ls; bash -lc "rm f"'
    bash -oc pipefail 'rm f'
    echo f | xargs rm
    ls | xargs -0 -n 1 -I {} sh -c 'rm {}'
    echo rm f | xargs env
    find . -name f -exec rm {} +
    find . -exec true ';' -execdir sh -c 'rm "$1"' _ {} ';'
    eval 'rm f'
    trap 'rm f' EXIT
    alias x=rm
    bash <<EOF⏎rm f⏎EOF
    bash <<< 'rm f'
    echo 'rm f' | sh
    cat <<'EOF' | bash -s⏎rm f⏎EOF
    echo 'rm f' | source /dev/stdin
    c=rm; $c f
    f() { rm f; }
    case x in x) rm f;; esac
    until rm f; do :; done
    coproc rm f
    echo $\{x:-$(rm f)}
    echo $(( $(rm f) ))
    [[ -n ´rm f´ ]]
    cat <(rm f)
    ls > "$(rm f)"
    a=(x $(rm f))
    git -C . -c a.b=c push origin
    git -c alias.x='!rm f' x
    git -c alias.x=push x
    git rebase --exec 'rm f' main
    GIT_PAGER='rm f' git log
    sudo -s <<< 'rm f'
    awk 'BEGIN { system("rm f") }'
    sed '1e rm f' a.txt
  `
  expect(await check.exceptions('deny', commands)).toEqual([])
  expect((await check.shell('ls && env rm f')).reason).toBe(
    '`rm f` is denied by the rule Bash(rm *) (settings.json:3).',
  )
})

test('where a deny rule exists, a program that cannot be determined asks', async ({ world }) => {
  const commands = lines`
    $PROGRAM f
    $(echo rm) f
    /bin/r? f
    eval "$(cat script)"
    bash -c "$X"
    cat script | bash
    bash < script
    source <(cat script)
    printf 'r%s f' m | sh
    cat script | xargs env
    cat script | xargs -I {} sh -c {}
    timeout $T f
    timeout --sig KILL 5 rm f
    git $ACTION origin
    echo $\{x@P}
    let 'a[$(rm f)]'
    hash -p /bin/rm ls
    if then fi (
    awk '{ system($0) }' script
    awk '{ print | "sh" }' script
    sed e script
    sed 's/a/b/e' script
  `
  const guarded = checker(world, { mode: 'bypassPermissions', deny: 'Bash(rm *) Bash(git push *)' })
  expect(await guarded.exceptions('ask', commands)).toEqual([])
  expect((await guarded.shell('$PROGRAM f')).insistent).toBe(true)
  expect(await checker(world, { allow: 'Bash' }).exceptions('allow', commands)).toEqual([])
})

test('a deny rule leaves everyday commands alone', async ({ world }) => {
  const commands = lines`
    echo rm f; grep 'rm -rf' a.txt; rmdir empty; git rm a; command -v rm
    git commit -m "do not git push $WHY"
    cat > script.sh <<'EOF'⏎rm f⏎EOF
    i=0; while [ $i -lt 3 ]; do i=$((i + 1)); done
    source .venv/bin/activate && pytest "$FILE"
    bash scripts/build.sh
    "$HOME/bin/tool" --fast
    "$VIRTUAL_ENV/bin/python" -V
    env FOO="$BAR" make
    find . -name '*.c' -exec gcc -c {} +
    find . -name '*.c' -exec sh -c 'gcc -c "$1"' _ {} ';'
    trap - EXIT
    awk -F'|' '/a|b/ { print $1 "|" $2 > "out" }' a.txt
    sed -i '1i e rm f' a.txt
    sed -i '/^import/a\use strict' a.txt
  `
  expect(
    await checker(world, { allow: 'Bash', deny: 'Bash(rm *) Bash(git push *)' }).exceptions('allow', commands),
  ).toEqual([])
})

test('an agent with a pattern in its tools can run that pattern alone', async ({ world }) => {
  const check = checker(world, { mode: 'bypassPermissions', tools: 'Read, Bash(git diff *)' })
  const denied = ['ls', 'git diff; touch x', 'git diff > x', 'git diff $(touch x)', 'PATH=. git diff', '$X']
  expect(await check.exceptions('allow', ['git diff', 'git diff HEAD 2>/dev/null'])).toEqual([])
  expect(await check.exceptions('deny', denied)).toEqual([])
  expect([await check.read('a'), await check.write('a')]).toEqual(['allow', 'deny'])
})

test('suggestions are narrow, and spare the same question next time', async ({ world }) => {
  const expected = {
    'npm run build -- --watch': ['Bash(npm run build *)'],
    'ls && git commit -m a && timeout 9 cargo test': ['Bash(git commit *)', 'Bash(cargo test *)'],
    'pytest -x tests': ['Bash(pytest *)'],
    'python -m pytest -x': ['Bash(python -m pytest *)'],
    'python script.py': ['Bash(python script.py)'],
    'rm -r build': ['Bash(rm -r build)'],
    'git -C sub commit': ['Bash(git -C sub commit)'],
    'PORT=3 npm start': ['Bash(PORT=3 npm start *)'],
    'echo $API_TOKEN': ['Bash(echo $API_TOKEN)'],
    'make > out.txt': ['Bash(make *)', `Edit(/${world.dir}/out.txt)`],
    'cat ~/notes/a.md': [`Read(/${world.homeDir}/notes/**)`],
  }
  for (const [command, rules] of Object.entries(expected)) {
    expect((await checker(world).shell(command)).suggestions.map(({ text }) => text)).toEqual(rules)
    expect(await checker(world, { allow: rules.join() }).exceptions('allow', [command])).toEqual([])
  }
  expect((await checker(world).shell('rm *.log')).suggestions).toEqual([])
})

test("a hook's condition errs towards running the hook", async ({ world }) => {
  const { policy } = checker(world)
  const fits = async (command: string) =>
    (await conditionTest({ tool: 'Bash', input: { command }, access: { kind: 'shell', command } }, policy))(
      parseToolPatterns('Bash(git push *)')[0],
    )
  const commands = ['A=1 git push', 'echo $(git push)', 'git $X', 'git "', 'git status', 'echo git push']
  expect(await Promise.all(commands.map(fits))).toEqual([true, true, true, true, false, false])
})

test('a command that is built to be costly still gets a verdict', async ({ world }) => {
  const doubling = Array.from({ length: 60 }, (_, index) => `a${index + 1}=$a${index}$a${index}`)
  const commands = [
    `a0=x; ${doubling.join(';')}; echo $a60`,
    `ls -${'a'.repeat(200_000)}`,
    `cat ${'a/'.repeat(100_000)}`,
    'cp a b;'.repeat(500),
  ]
  expect(await checker(world, { allow: 'Bash' }).exceptions('allow', commands)).toEqual([])
})

test('a command past a limit is refused, and the limit is named', async ({ world }) => {
  const check = checker(world, { allow: 'Bash' })
  const reasonFor = async (command: string) => (await check.shell(command)).reason
  expect(await reasonFor(`echo ${'x'.repeat(1_000_001)}`)).toMention('1000000 characters')
  expect(await reasonFor('ls;'.repeat(5001))).toMention('5000 commands')
  for (const command of [
    `${'$('.repeat(5000)}ls${')'.repeat(5000)}`,
    `${'( '.repeat(5000)}ls${' )'.repeat(5000)}`,
    `echo ${'${a:-'.repeat(5000)}${'}'.repeat(5000)}`,
    `${'eval '.repeat(5000)}ls`,
    `${'env '.repeat(5000)}ls`,
    `${'nice '.repeat(5000)}ls`,
  ]) {
    expect(await reasonFor(command)).toMention('past the limit')
  }
})

test('a deny rule with a wildcard finds its flags anywhere, but an allow rule does not', async ({ world }) => {
  const rules = 'Bash(rm -rf /*) Bash(git reset --hard*) Bash(git commit --no-verify *) Bash(touch -c a)'
  const respelt = lines`
    rm -r -f /x/y
    /bin/rm /x/y -Rfv
    rm --recursive --force -- /x/y
    git -C . reset -q HEAD~1 --hard
    git commit -m x --no-verify
    git commit -anm x
  `
  const others = ['rm -fr x', 'rm -r /x/y', 'git reset HEAD -- --hard', 'git commit -am x', 'touch -ac a']
  const denying = checker(world, { allow: 'Bash', deny: rules })
  expect([await denying.exceptions('deny', respelt), await denying.exceptions('allow', others)]).toEqual([[], []])
  expect(await checker(world, { allow: rules }).exceptions('ask', respelt)).toEqual([])
})

test('a critical removal is one in any letter case', async ({ world }) => {
  const check = checker(world, { mode: 'bypassPermissions' })
  expect(await check.exceptions('ask', ['rm -r ../PROJECT', 'RM -r ../Home'])).toEqual([])
})

test("a flag of a script or a subcommand is not the program's own", async ({ world }) => {
  const deny = 'Bash(python -c *), Bash(node -p *), Bash(git -c *), Bash(sudo -i*), Bash(curl -k *), Bash(sed -i*)'
  const check = checker(world, { allow: 'Bash', deny })
  const theirs = lines`
    python -m pytest -c pytest.ini
    python train.py -c config.yaml
    node server.js -p 3000
    git switch -c topic
    sudo grep -i error log
  `
  const own = ['python -Bc pass', 'node --no-warnings -p 1', 'curl example.com -sk', 'sed -e s/a/b/ -i a']
  expect([await check.exceptions('allow', theirs), await check.exceptions('deny', own)]).toEqual([[], []])
})

test('a rule that steers the model from python to `uv run` lets it go there', async ({ world }) => {
  const deny = 'Bash(python:*), Bash(pytest *), Bash(pip*), Bash(curl *), Bash(python manage.py flush*)'
  const check = checker(world, { allow: 'Bash(uv run *), Bash(poetry run *)', deny })
  const steered = ['uv run python app.py', 'uv run pytest -k $(whoami)', 'poetry run pip list']
  const denied = ['python app.py', 'uv run curl example.com', 'uv run python manage.py flush', 'uv run true; python a']
  expect([await check.exceptions('allow', steered), await check.exceptions('deny', denied)]).toEqual([[], []])
})

test('a rule for one script lets its arguments lead upwards', async ({ world }) => {
  const check = checker(world, { allow: 'Bash(./gradlew:*), Bash(./scripts/test.sh *)' })
  expect(await check.exceptions('allow', ['./gradlew -p app/../lib', './scripts/test.sh ../../x'])).toEqual([])
})

test('a here-document that bash 3.2 would misread asks where the Bash tool cannot rewrite it', async ({ world }) => {
  const inner = 'echo "$(cat <<\\EOF\na)"; touch ran; echo "$(echo\nEOF\n)"'
  const check = checker(world, { allow: 'Bash', deny: 'Bash(touch *)' })
  expect(await check.exceptions('ask', [`echo \`${inner}\``, `eval '${inner}'`, `sh -c '${inner}'`])).toEqual([])
  expect(await check.exceptions('allow', [inner, `sh -c 'echo $(cat <<< a)'`])).toEqual([])
})
