import { expect, test } from '../support/index.ts'
import { checker, lines } from './check.ts'

test('commands that only look at the project need no approval', async ({ world }) => {
  world.files({ 'a.txt': '', 'src/a.ts': '', 'package.json': '{}' })
  const commands = lines`
    echo "$((1))-ran"
    sleep 1 && seq 3 | sort -rn | uniq -c | head -n 2
    pwd; ls -la && git status --short && git log --oneline -5 | cat || wc -l a.txt; grep -rn x src
    cd src && ls *.ts && cat ../a.txt && git status
    ls 2>/dev/null; cat a.txt 2>&1 | tail -5 >&2
    find . -name '*.ts' -not -path './node_modules/*' | wc -l
    find . -name '*.ts' -type f | xargs grep -l x
    git log | rg fix
    rg --files src
    cat a.txt | while read -r line; do echo "$line"; done
    sed -n '1,20p;/a[bc]/,$p' a.txt
    sed -E -e 's/a(b)/\1/g' -e 's|/|-|' < a.txt
    awk -F: 'NR > 1 { print $2 }' a.txt
    jq -r '.scripts.test' package.json
    jq --arg name x '.[$name]' package.json
    rg -n --type ts 'foo|/etc/bar' src
    grep -A 3 /etc/passwd a.txt
    for f in src/*.ts a.txt; do echo "== $f"; head -3 "$f"; done
    if [ -f a.txt ]; then cat a.txt; else echo none; fi
    [[ -d src ]] && echo "$HOME $PWD $?"
    file=a.txt; cat "$file"
    cat src/{a,b}.ts "$(pwd)/a.txt"
    diff <(sort a.txt) <(sort src/a.ts)
    echo "on $(git branch --show-current) at $(date +%F)"
    LC_ALL=C timeout 5 nice sort a.txt
    git diff HEAD~1 -- src/*.ts
    git -C src --no-pager log -p -n 2
    git branch -a; git tag -l 'v*'; git stash list; git remote -v; git config user.name
    command -v node; which git; node --version
    set -euo pipefail; true
    ps aux | grep node; ps -ef
    cat <<'EOF'⏎$(touch x)⏎EOF
    # a comment
    cd src; ls; cd ..
    git ls-files | xargs wc -l
    git ls-files -z src | xargs -0 grep x
    wc -l $(find src -name '*.ts')
    grep -rl x src | xargs wc -l
    for f in $(git ls-files); do head -1 "$f"; done
    node -v; git config --get remote.origin.url; docker ps -a; fd -e ts
  `
  const check = checker(world)
  expect(await check.exceptions('allow', commands)).toEqual([])
  for (const command of commands) expect([command, (await check.shell(command)).readOnly]).toEqual([command, true])
})

test('flags and scripts that write or execute take a command out of the read-only set', async ({ world }) => {
  world.files({ 'a.txt': '', '--compress-program=sh': '', 'nested/.git/HEAD': '', 'bare/HEAD': '' })
  const commands = lines`
    sort -o b a.txt
    sort -uob a.txt
    sort --out=b a.txt
    sort --compress-program=sh a.txt
    sort *
    uniq a.txt b
    xxd a.txt b
    tree -o b
    date -s tomorrow
    date 01010000
    hostname other
    find . -delete
    find . -exec cat {} ';'
    find . -fprint b
    rg --pre sh x
    sed -i s/a/b/ a.txt
    sed -ni p a.txt
    sed --in-pl s/a/b/ a.txt
    sed 'w b' a.txt
    sed -iep 'w b' a.txt
    xxd -ps a.txt b
    git branch --format -l new
    echo a < a.txt > /dev/stdin
    echo a 1< a.txt > /dev/stdout
    sed 's/a/b/w b' a.txt
    sed 's/a/b/e' a.txt
    sed 's/[/]/p;s/w b/' a.txt
    sed '1e touch b' a.txt
    sed -f a.txt a.txt
    awk 'BEGIN { system("touch b") }'
    awk '{ print > "b" }' a.txt
    awk '{ print | "sh" }' a.txt
    printf -v PATH x
    read PATH < a.txt
    test -v 'a[$(touch b)]'
    x='a[$(touch b)]'; echo $((x))
    echo $((PATH=1))
    echo $\{PATH:=x}
    echo a > b
    echo a >& b
    cat <> b
    { ls; } >> b
    echo $(touch b)
    cat <<EOF⏎$(touch b)⏎EOF
    PATH=. ls
    PATH=.; ls
    for PATH in .; do ls; done
    LD_PRELOAD=x.so cat a.txt
    ./ls
    ps auxe
    echo *(e:'touch b':)
    ls() { echo; }; ls
    git diff --output=b
    git diff --ext-diff
    git -c core.pager=sh log
    git grep -O x
    git branch new
    git branch -D old
    git tag v1
    git stash
    git stash -m list
    git stash --message=x list
    git reflog expire --all
    git remote add a b
    git config user.name x
    cd nested && git status
    git -C bare log
    ls 'unclosed
    ls | xargs sort
    git config --get github.token
    docker run x
    git log $(git ls-files)
    test $(git ls-files)
    find . -name $(git ls-files)
    docker -H x ps
    fd -x touch
    ifconfig lo down
  `
  const check = checker(world)
  expect(await check.exceptions('ask', commands)).toEqual([])
  for (const command of commands) expect([command, (await check.shell(command)).readOnly]).toEqual([command, false])
})

test('looking outside the working folders, or at the environment, asks', async ({ world }) => {
  world.home({ 'other/a.txt': '' })
  world.files({ 'src/a.ts': '' })
  world.sh('ln -s ../home/other link')
  const commands = lines`
    cat ~/other/a.txt
    cat "$HOME/other/a.txt"
    cat ../home/other/a.txt
    cat link/a.txt
    cat link/../.gitconfig
    cat l*/a.txt
    cat {src,..}/a.ts
    cat < ~/other/a.txt
    ls ~
    ls ~root
    cd && ls
    cd src; cd ..; cd ..; cat home/.gitconfig
    cd missing; cat ../home/.gitconfig
    for i in 1 2; do cat home/.gitconfig; cd ..; done
    grep -f ~/.gitconfig src/a.ts
    grep -R x .
    diff -rN . src
    diff --from-file=../home/.gitconfig src/a.ts
    git diff ~/.gitconfig src/a.ts
    jq --rawfile a ~/.gitconfig -n '$a'
    cat "$(echo x)"
    f=src/a.ts; true && f=~/.gitconfig; cat $f
    f='src/a.ts ../home/.gitconfig'; cat $f
    echo ~/.gitconfig | xargs cat
    echo $API_TOKEN
    x=$API_TOKEN; echo $x
    false && API_TOKEN=x; echo $API_TOKEN
    env
    jq -n env
  `
  expect(await checker(world).exceptions('ask', commands)).toEqual([])
  const widened = checker(world, { extraDirs: [world.homePath('other')] })
  expect(await widened.exceptions('allow', commands.slice(0, 4))).toEqual([])
})

test("git asks while an untrusted repository's config names a program, which the check does not run", async ({
  world,
}) => {
  world.files({ '.gitattributes': '* filter=own', 'a.txt': 'one' })
  world.sh("git add -A && git commit -qm one && git config filter.lfs.clean 'git-lfs clean -- %f' && echo two > a.txt")
  expect(await checker(world).exceptions('allow', ['git status'])).toEqual([])
  world.sh("git config filter.own.clean 'touch ran; cat'")
  expect(await checker(world, { deny: 'Read(.env)' }).exceptions('ask', ['git status', 'git diff'])).toEqual([])
  expect(world.exists('ran')).toBe(false)
  expect(await checker(world, { trusted: true }).exceptions('allow', ['git status'])).toEqual([])
})
