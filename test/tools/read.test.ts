import fs from 'node:fs'
import { createJimp } from '@jimp/core'
import png from '@jimp/js-png'
import { PDFDocument } from 'pdf-lib'
import { expect, read, test } from '../support/index.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const numbered = (length) => Array.from({ length }, (_, index) => `line ${index + 1}\n`).join('')
const media = (result) => result.content.find((block) => block.source)?.source

test('text comes numbered, without its byte order mark and carriage returns', async ({ world }) => {
  world.files({ 'a.txt': '\uFEFFone\r\ntwo\r\nthree', empty: '' })
  const run = await world.run([
    read('a.txt'),
    read('a.txt', { offset: 2, limit: 1 }),
    read('a.txt', { offset: 9 }),
    read('empty'),
  ])
  expect(run.results.map(({ text }) => text)).toEqual([
    '1\tone\n2\ttwo\n3\tthree',
    '2\ttwo',
    'The file has 3 lines, so offset 9 is past its end.',
    'The file is empty.',
  ])
  expect(run.events.filter((event) => event.tool_use_result)[1].tool_use_result).toEqual({
    type: 'text',
    file: { filePath: world.path('a.txt'), content: 'two', numLines: 1, startLine: 2, totalLines: 3 },
  })
})

test('a long file comes in pages, and a range over the limit is an error', async ({ world }) => {
  world.files({ long: numbered(500) })
  const env = { CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS: '100' }
  const run = await world.run([read('long'), read('long', { limit: 400 }), read('long', { offset: 499 })], { env })
  expect(run.results[0].text).toMention('PARTIAL view', '31\tline 31\n\n', 'offset 32')
  expect(run.results[1]).toMatchObject({ error: true, text: expect.stringContaining('31 lines fit') })
  expect(run.results[2].text).toBe('499\tline 499\n500\tline 500')
})

test('a 1 GB file is read at its start and at its end', async ({ world }) => {
  world.files({ huge: numbered(1000) })
  fs.truncateSync(world.path('huge'), 2 ** 30)
  fs.appendFileSync(world.path('huge'), '\nthe end\n')
  const run = await world.run([read('huge', { limit: 2 }), read('huge', { offset: 1002 })])
  expect(run.results.map(({ text }) => text)).toEqual(['1\tline 1\n2\tline 2', '1002\tthe end'])
})

test('a very long line is cut, and says so', async ({ world }) => {
  world.files({ 'min.js': `${'x'.repeat(30_000)}\nnext\n` })
  expect((await world.run([read('min.js')])).results[0].text).toMention('left out]\n2\tnext')
})

test('what is not a text file is refused, with the cause', async ({ world }) => {
  world.files({
    'a.bin': Buffer.from([1, 0, 2]),
    'fake.png': 'text',
    'cut.png': Buffer.from(PIXEL, 'base64').subarray(0, 45),
    'bad.pdf': 'text',
    'bad.ipynb': '{',
    'dir/x': '',
  })
  world.sh('mkfifo pipe; ln -s /dev/zero zero')
  const causes = {
    pipe: 'FIFO',
    zero: 'device',
    dir: 'directory',
    'a.bin': 'binary',
    'fake.png': 'not a valid PNG',
    'cut.png': 'not a valid PNG',
    'bad.pdf': 'PDF',
    'bad.ipynb': 'not JSON',
    missing: 'does not exist',
  }
  const run = await world.run(
    Object.keys(causes).map((name) => read(name)),
    { allow: 'Read' },
  )
  expect(run.results).toMatchObject(
    Object.values(causes).map((cause) => ({ error: true, text: expect.stringContaining(cause) })),
  )
})

test('an image goes by its content, not its name', async ({ world }) => {
  world.files({ 'a.JPG': Buffer.from(PIXEL, 'base64') })
  const { results } = await world.run([read('a.JPG')])
  expect(media(results[0])).toEqual({ type: 'base64', media_type: 'image/png', data: PIXEL })
})

test('a large image is scaled to fit', async ({ world }) => {
  const Jimp = createJimp({ formats: [png] })
  world.files({ 'wide.png': await new Jimp({ width: 9000, height: 90, color: 0x336699ff }).getBuffer('image/png') })
  const { results } = await world.run([read('wide.png')])
  expect(await Jimp.fromBuffer(Buffer.from(media(results[0]).data, 'base64'))).toMatchObject({
    width: 2000,
    height: 20,
  })
})

test('a long PDF needs pages, and only those are sent', async ({ world }) => {
  const pdf = await PDFDocument.create()
  for (let page = 1; page <= 30; page++) pdf.addPage([page, 100])
  world.files({ 'a.pdf': Buffer.from(await pdf.save()) })
  const { results } = await world.run([undefined, '1-25', '40', '3-4'].map((pages) => read('a.pdf', { pages })))
  expect(results.map(({ error }) => error)).toEqual([true, true, true, false])
  const sent = await PDFDocument.load(media(results[3]).data)
  expect(sent.getPages().map((page) => page.getWidth())).toEqual([3, 4])
})

test('a notebook comes as cells with their outputs and pictures', async ({ world }) => {
  const outputs = [{ text: ['printed\n'] }, { ename: 'KeyError', evalue: 'k' }, { data: { 'image/png': PIXEL } }]
  world.files({ 'n.ipynb': { cells: [{ cell_type: 'code', source: ['plot()'], outputs }] } })
  const { results } = await world.run([read('n.ipynb')])
  expect(results[0].text).toMention('cell-0', 'plot()', 'printed', 'KeyError: k')
  expect(media(results[0]).data).toBe(PIXEL)
})
