import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { splitArguments } from '../../src/extensions/skills/arguments.ts'
import { renderSkill } from '../../src/extensions/skills/render.ts'
import { expect, test } from '../support/index.ts'

const PIECES = [
  "'",
  '"',
  '\\',
  '`',
  '$',
  '(',
  ')',
  ';',
  '\n',
  ' ',
  '#',
  '&',
  '|',
  '}',
  'a',
  'é',
  '=',
  '$0',
  '$ARGUMENTS',
]
const COMMANDS = [
  '$(touch hit)',
  '`touch hit`',
  '; touch hit;',
  ' touch hit',
  '!`touch hit`',
  '\nEOF\ntouch hit\n',
  'a[$(touch hit)]',
]
const awkward = fc.string({ unit: fc.constantFrom(...PIECES, ...COMMANDS), maxLength: 6 })
const quote = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`

function render(body: string, args: string, cwd?: string) {
  const skill = {
    name: 's',
    body,
    argumentNames: ['from', 'to'],
    directory: '/my skills',
    origin: { scope: 'user', file: 's.md' },
  }
  const runCommand = async (command: string) => ({
    status: 'succeeded' as const,
    text: spawnSync('bash', ['-c', command], { cwd, encoding: 'utf8' }).stdout,
  })
  return renderSkill(skill, args, { variables: {}, shellDisabled: false, runCommand })
}

test.for([
  ['$ARGUMENTS[1] $0 $2', 'a "b c"', 'b c a $2'],
  ['$from-$to $fromage', 'a', 'a- $fromage'],
  ['\\$1 \\\\$0 \\$HOME', 'a b', '$1 \\\\a \\$HOME'],
  ['[$0] [$1]', "don't won't", "[don't] [won't]"],
  ['$ARGUMENTS', '$0 $& ${CLAUDE_SKILL_DIR} !`echo x`', '$0 $& ${CLAUDE_SKILL_DIR} !`echo x`'],
  ['$ARGUMENTS_notes.md', 'a', 'a_notes.md'],
  ['Costs \\$0', 'a', 'Costs $0\n\nARGUMENTS: a'],
  ['!`printf "[%s]" $ARGUMENTS`', '-n 3 "b c"', '[-n][3][b c]'],
  ['!`printf "[%s]" x $ARGUMENTS $from`', '', '[x]'],
  ['!`printf "[%s]" ${CLAUDE_SKILL_DIR}/run.sh`', '', '[/my skills/run.sh]'],
  ["!`echo '$''0 !\\140date\\140'` $0", 'a', '$0 !\\140date\\140 a'],
  ['a!`echo no`', '', 'a!`echo no`'],
  ['```!\necho one\necho $0\n```', 'two', 'one\ntwo'],
])('%j with %j', async ([body, args, text]) => {
  expect(await render(body, args)).toEqual({ ok: true, text })
})

test('arguments of several megabytes arrive whole', async () => {
  const args = `${'x'.repeat(4e6)} "${'y'.repeat(4e6)}"`
  expect((await render('$1', args)).text).toHaveLength(4e6)
})

test('quoted arguments come apart as they were put together', () => {
  const property = fc.property(fc.array(fc.string()), (words) => {
    expect(splitArguments(words.map(quote).join(' ')).map(({ value }) => value)).toEqual(words)
  })
  fc.assert(property, { seed: 7 })
})

test.for([
  'printf "[%s]" $0',
  'printf "[%s]" "$0"',
  "printf '[%s]' '$0'",
  'printf %s "$(printf "[%s]" $0)"',
  'X=$0; printf "[%s]" "$X"',
  'cat <<EOF\n[$0]\nEOF',
  "cat <<'EOF'\n[$0]\nEOF",
])('a value arrives whole in %j', async (command, { world }) => {
  const values = awkward.filter((value) => !/EOF|a\[/.test(value))
  const property = fc.asyncProperty(values, async (value) => {
    expect(await render(`\`\`\`!\n${command}\n\`\`\``, quote(value), world.dir)).toEqual({
      ok: true,
      text: `[${value}]`,
    })
  })
  await fc.assert(property, { seed: 7, numRuns: 40 })
})

test('no argument adds a command, wherever its token stands', async ({ world }) => {
  const places = [
    ...[
      'echo @',
      'echo "@"',
      "echo '@'",
      "echo $'@'",
      'echo $@',
      'echo \\\\\\@',
      'echo `echo @`',
      'echo ${X:-@}',
      'echo "${X:-@}"',
    ],
    ...[
      'X=@ true',
      '@',
      '> out@',
      'true # @',
      'echo {a,@}',
      'echo $((@))',
      '[[ @ -eq 1 ]]',
      'case @ in a) ;; esac',
      'for x in @; do :; done',
    ],
    ...[
      'eval echo @',
      'bash -c "echo @"',
      "sh -c 'X=@ true'",
      'echo echo @ | sh',
      'sh <<< "echo @"',
      'cat <<EOF\n@\nEOF',
      "cat <<'EOF'\n@\nEOF",
    ],
  ]
  const property = fc.asyncProperty(fc.constantFrom(...places), awkward, fc.boolean(), async (place, value, whole) => {
    const command = place.replace('@', () => (whole ? '$ARGUMENTS' : '$0'))
    await render(`\`\`\`!\n${command}\n\`\`\``, whole ? value : quote(value), world.dir)
    expect(world.exists('hit')).toBe(false)
  })
  const examples = places.flatMap((place) => COMMANDS.map((value) => [place, value, true]))
  await fc.assert(property, { seed: 7, numRuns: examples.length + 200, examples })
})

test('a value that cannot be quoted is refused before any command runs', async ({ world }) => {
  const result = await render('!`touch first` !`bash -c "echo $ARGUMENTS"`', 'a; b', world.dir)
  expect(result.reason).toMention('s.md', '"a; b"', 'cannot be quoted safely')
  expect(world.exists('first')).toBe(false)
})
