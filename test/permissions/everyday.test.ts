// What a coding model really writes must not trip over a team's usual deny rules. These commands are only judged.
import { expect, test } from '../support/index.ts'
import { checker, lines } from './check.ts'

const deny = 'Read(./.env) Read(./secrets/**) Edit(*.lock) Bash(rm -rf *) Bash(git push --force*) Bash(git add .env)'

test('everyday commands pass beside denied files and programs', async ({ world }) => {
  world.files({ '.env': '', 'secrets/key.txt': '', '.gitignore': '.env\nsecrets', 'a.md': '', 'src/a.ts': 'x' })
  world.sh('git add -A && git commit -qm one && echo more >> a.md')
  const commands = lines`
    git add -A && git commit -m "$(cat <<'EOF'⏎Never git push --force⏎EOF⏎)" && git show
    git diff $(git merge-base main HEAD)
    git diff no-such-branch
    git grep x HEAD
    git ls-files | xargs grep -n x
    cat $(find src -name '*.ts')
    find . \( -name '*.ts' -o -name '*.js' \) -exec grep x {} +
    grep -rl x src | xargs sed -i s/x/y/
    grep -rn x --include='*.{ts,js}' .
    rg x
    find src -name '*.ts' | while IFS= read -r f; do head -1 "$f"; done
    git ls-files | while read f; do cat $f; done
    for f in src/*.ts; do cat "$\{f%.ts}.ts"; done
    cd "$(git rev-parse --show-toplevel)" && cat a.md
    make > "build-$$.log"
    make > "$TMPDIR/out.log"
    make > "$TMPDIR/out"
    rm -r build && rm -f a.o && rm -- -rf
    git push --follow-tags origin main
    git commit -m '-f' && git push origin main
    uv run --with pytest pytest -x "$FILE"
    perl -pi -e 's/x/y/' src/*.ts
    rm *.log
    rm "$OUT.o"
    git add *.md
    git push "$REMOTE" main
  `
  expect(await checker(world, { allow: 'Bash', deny }).exceptions('allow', commands)).toEqual([])
})

test('an unknown name asks only if it could be that of a guarded file', async ({ world }) => {
  const check = checker(world, { allow: 'Bash', deny })
  expect(await check.exceptions('allow', ['cat "$FILE"'])).toEqual([])
  world.files({ 'secrets/key.txt': '' })
  const commands = ['cat "$FILE"', 'cat "$DIR/key.txt"', 'cat $NAME.md', 'echo > "$NAME.lock"', 'git add .e*']
  const loop = (body: string) => `find . -name a | while read f; do ${body}; cat "$f"; done`
  const loops = [loop('read f'), loop('f=$X'), `${loop('true')} < list`]
  expect(await check.exceptions('ask', [...commands, ...loops])).toEqual([])
})

test('only a pattern with an operator is about the whole command line', async ({ world }) => {
  const check = checker(world, { allow: 'Bash', deny: 'Bash(git * main) Bash(*secret*) Bash(cat * | wc*)' })
  expect(await check.exceptions('allow', ['git status && echo main', 'cat > a <<EOF\nsecret\nEOF'])).toEqual([])
  expect(await check.exceptions('deny', ['ls; git merge main', 'cat a | wc -l'])).toEqual([])
})
