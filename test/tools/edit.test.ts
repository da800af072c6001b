import fs from 'node:fs'
import { bash, call, edit, expect, read, test, write } from '../support/index.ts'

const EDITS = { allow: 'Bash,Edit,Write,NotebookEdit' }
const errors = (run) => run.results.map((result) => result.error)

test('an edit keeps stray bytes, the byte order mark, mixed line ends and tabs', async ({ world }) => {
  const bytes = (word) => Buffer.from(`\xef\xbb\xbfcaf\xe9\r\n\t${word}\nend\r\n`, 'latin1')
  world.files({ 'a.txt': bytes('old') })
  const run = await world.run(
    [read('a.txt'), edit('a.txt', '\told\nend', '\tnew\nend'), edit('a.txt', 'café', 'x')],
    EDITS,
  )
  expect(fs.readFileSync(world.path('a.txt'))).toEqual(bytes('new'))
  expect(run.results[2].text).toMention('not UTF-8')
})

test('an edit keeps modes, symbolic links and hard links, and leaves no draft behind', async ({ world }) => {
  world.files({ secret: 'a', target: 'a', linked: 'a long line' })
  world.sh('chmod 640 secret; ln -s target link; ln linked twin')
  await world.run([edit('secret', 'a', 'b'), edit('link', 'a', 'b'), edit('linked', 'a long line', 'b')], EDITS)
  expect(world.sh('stat -c %a secret; readlink link; cat secret target twin')).toBe('640\ntarget\nbbb')
  expect(fs.readdirSync(world.dir).sort()).toEqual(['.git', 'link', 'linked', 'secret', 'target', 'twin'])
})

test('Write keeps the byte order mark and CRLF that Read does not show', async ({ world }) => {
  world.files({ 'a.bat': '\uFEFFold\r\n' })
  await world.run([read('a.bat'), write('a.bat', 'one\ntwo\n')], EDITS)
  expect(world.read('a.bat')).toBe('\uFEFFone\r\ntwo\r\n')
})

test('a write that runs out of room leaves the old file whole', async ({ world }) => {
  world.files({ 'a.txt': 'old', 'b.txt': 'old' })
  world.sh('ln b.txt twin')
  world.cli = ['bash', '-c', 'ulimit -f 500; exec "$@"', 'bash', ...world.cli]
  const huge = 'x'.repeat(600_000)
  const run = await world.run([edit('a.txt', 'old', huge), edit('b.txt', 'old', huge)], {
    ...EDITS,
    env: { DISABLE_AUTO_COMPACT: '1' },
  })
  expect(errors(run)).toEqual([true, true])
  expect(world.sh('cat a.txt b.txt; ls -A | wc -l')).toBe('oldold4\n')
})

test('a miss shows the nearest text', async ({ world }) => {
  world.files({ 'a.js': 'let top\nif (ready) {\n\tlaunch(rocket)\n}\n' })
  const misses = [edit('a.js', 'if (ready) {\n  launch(rocket)', 'x'), edit('a.js', 'launch(rockets)', 'x')]
  const run = await world.run([read('a.js'), ...misses], EDITS)
  expect(run.results[1].text).toMention('white space', '2\tif (ready) {\n3\t\tlaunch(rocket)')
  expect(run.results[2].text).toMention('3\t\tlaunch(rocket)')
})

test('a file that changed since it was read takes a unique edit, but no replace_all and no overwrite', async ({
  world,
}) => {
  world.files({ 'a b': 'one x x\n' })
  const typeThen = (step) => () => {
    fs.appendFileSync(world.path('a b'), 'typed\n')
    return step
  }
  const run = await world.run(
    [
      [bash('cat "a b"'), typeThen(write('a b')), edit('a b', 'x', 'y', { replace_all: true })],
      [
        edit('a b', 'one', 'uno'),
        write('a b'),
        bash('sed -n 1,2p "a b"'),
        edit('a b', 'x', 'y', { replace_all: true }),
      ],
    ],
    EDITS,
  )
  expect(errors(run)).toEqual([false, true, true, false, true, false, false])
  expect(run.results[3].text).toMention('other changes')
  expect(world.read('a b')).toBe('uno y y\ntyped\n')
})

test('a file whose view was cut is overwritten only once the rest is read, and an unread one with a note', async ({
  world,
}) => {
  world.files({ long: 'some text\n'.repeat(4), unread: 'old' })
  const steps = [read('long'), write('long'), read('long', { offset: 3 }), write('long'), write('unread')]
  const run = await world.run(steps, { ...EDITS, env: { CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS: '10' } })
  expect(errors(run)).toEqual([false, true, false, false, false])
  expect(run.results[4].text).toMention('3 bytes which you had not read')
})

test('an edit tells nothing of a file that needs approval to read', async ({ world }) => {
  world.files({ 'key.txt': 'token = hunter2\n' })
  world.settings({ permissions: { ask: ['Read(key.txt)'] } })
  const run = await world.run([edit('key.txt', 'token = hunter', 'x'), edit('key.txt', 'token = hunt3r2', 'x')], EDITS)
  expect(errors(run)).toEqual([true, true])
  expect(run.last).not.toMention('hunter2')
})

test('bad edits are refused by name', async ({ world }) => {
  world.files({ 'a.txt': 'x x', 'wide.txt': Buffer.from('\uFEFFx', 'utf16le') })
  world.sh('mkfifo pipe')
  const steps = [edit('a.txt', 'x', 'x'), edit('a.txt', '', 'y'), edit('a.txt', 'x', 'y'), edit('a.tx', 'x', 'y')]
  const run = await world.run([...steps, edit('wide.txt', 'x', 'y'), write('pipe'), edit('new/b', '', 'made')], EDITS)
  const causes = ['the same', 'already has content', '2 matches', 'Did you mean', 'UTF-16', 'FIFO']
  for (const [index, cause] of causes.entries()) expect(run.results[index].text).toMention(cause)
  expect(world.read('new/b')).toBe('made')
})

test('an edit reports its patch', async ({ world }) => {
  world.files({ 'a.txt': 'a\nb\n' })
  const { events } = await world.run([edit('a.txt', 'b', 'c')], EDITS)
  expect(events.find((event) => event.tool_use_result).tool_use_result).toEqual({
    filePath: world.path('a.txt'),
    oldString: 'b',
    newString: 'c',
    originalFile: 'a\nb\n',
    structuredPatch: [{ oldStart: 1, oldLines: 2, newStart: 1, newLines: 2, lines: [' a', '-b', '+c'] }],
    userModified: false,
    replaceAll: false,
  })
})

test('every line of a 5 MB file can be changed', async ({ world }) => {
  world.files({ big: 'const value = "before"\r\n'.repeat(220_000) })
  const steps = [read('big'), edit('big', 'const valeu', 'x'), edit('big', 'before', 'after', { replace_all: true })]
  const run = await world.run(steps, { ...EDITS, format: 'text' })
  expect(run.results[2].text).toMention('220000 replacements')
  expect(world.read('big') === 'const value = "after"\r\n'.repeat(220_000)).toBe(true)
})

test('NotebookEdit changes one cell and no other byte', async ({ world }) => {
  const code = (id) => ({
    cell_type: 'code',
    id,
    metadata: {},
    execution_count: 1,
    outputs: [{ text: 'old' }],
    source: [id],
  })
  const notebook = {
    cells: [code('a'), code('b'), code('c')],
    metadata: { scale: 'FLOAT' },
    nbformat: 4,
    nbformat_minor: 5,
  }
  const asText = (value) => `${JSON.stringify(value, null, 1).replace('"FLOAT"', '1.0')}\n`
  world.files({ 'n.ipynb': asText(notebook) })
  const change = (input) => call('NotebookEdit', { notebook_path: 'n.ipynb', new_source: '', ...input })
  const run = await world.run(
    [
      change({ cell_id: 'a' }),
      read('n.ipynb'),
      change({ cell_id: 'nope' }),
      change({ cell_id: 'a', edit_mode: 'delete' }),
      change({ cell_id: 'b', new_source: 'x = 1\nx' }),
      change({ cell_id: 'c', edit_mode: 'insert', cell_type: 'markdown', new_source: 'last' }),
      change({ edit_mode: 'insert', cell_type: 'code', new_source: 'first' }),
      change({ cell_id: 'c', edit_mode: 'delete' }),
    ],
    EDITS,
  )
  expect(errors(run)).toEqual([true, false, true, false, false, false, false, false])
  const { cells } = world.json('n.ipynb')
  expect(cells).toEqual([
    { ...code(expect.any(String)), execution_count: null, outputs: [], source: ['first'] },
    { ...code('b'), execution_count: null, outputs: [], source: ['x = 1\n', 'x'] },
    { cell_type: 'markdown', id: expect.any(String), metadata: {}, source: ['last'] },
  ])
  expect(world.read('n.ipynb')).toBe(asText({ ...notebook, cells }))
})
