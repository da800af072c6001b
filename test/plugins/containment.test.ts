import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { isInside, realPath } from '../../src/base/paths.ts'
import { addressFault } from '../../src/extensions/plugins/sources/download.ts'
import { unpack } from '../../src/setup/plugins/archive.ts'
import { expect, test } from '../support/index.ts'
import { zip } from './shop.ts'

/** The library that writes archives refuses bad names, so they are patched in afterwards. */
async function zipNamed(name: string): Promise<Buffer> {
  const stand = 'N'.repeat(name.length)
  return Buffer.from((await zip({ [stand]: 'x' })).toString('latin1').replaceAll(stand, name), 'latin1')
}

test('an archive entry cannot name a place outside', async ({ world }) => {
  for (const name of ['../escaped', 'a/../../escaped', '..\\escaped', world.path('escaped')])
    await expect(unpack(await zipNamed(name), world.path('out'))).rejects.toThrow('cannot be unpacked')
  expect(readdirSync(world.dir).sort()).toEqual(['.git', 'out'])
})

test('whatever links an archive holds, nothing lands or leads outside', async ({ world }) => {
  const path = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 2 }).map((all) => all.join('/'))
  const files = fc.dictionary(path('a', 'b', 'c'), fc.constant('x'), { maxKeys: 2 })
  const links = fc.dictionary(path('a', 'b', 'c'), path('a', 'b', '.', '..'), { maxKeys: 3 })
  let round = 0
  const property = fc.asyncProperty(files, links, async (contents, targets) => {
    const moat = world.path(`${round++}`)
    const out = join(moat, 'inner', 'out')
    const isUnpacked = await unpack(await zip(contents, targets), out).then(Boolean, () => false)
    expect([readdirSync(moat), readdirSync(join(moat, 'inner'))]).toEqual([['inner'], ['out']])
    if (isUnpacked) for (const name of Object.keys(targets)) expect(isInside(out, realPath(join(out, name)))).toBe(true)
  })
  await fc.assert(property, { seed: 4, numRuns: 200 })
})

test('an archive that claims more than the limit is refused before it is written', async ({ world }) => {
  const bytes = await zip({ big: 'x' })
  bytes.writeUInt32LE(300 * 1024 * 1024, bytes.indexOf('PK\x01\x02') + 24)
  await expect(unpack(bytes, world.path('out'))).rejects.toThrow('256 MiB')
  expect(readdirSync(world.path('out'))).toEqual([])
})

test('an address that a marketplace names must be HTTPS, and not local, in any spelling', () => {
  const hosts = [
    'localhost',
    'LOCALHOST.',
    'a.localhost',
    '127.0.0.1',
    '127.1',
    '0x7f000001',
    '2130706433',
    '0.0.0.0',
    '[::1]',
    '[::ffff:127.0.0.1]',
    '169.254.169.254',
    '[fe80::1]',
    '[fd00:ec2::254]',
    'metadata.google.internal',
  ]
  const isRefused = (address: string) => addressFault(new URL(address)) !== undefined
  expect(hosts.filter((host) => !isRefused(`https://${host}/a.zip`))).toEqual([])
  expect(['http://example.com/', 'file:///a.zip', 'https://example.com/', 'https://10.0.0.5/'].map(isRefused)).toEqual([
    true,
    true,
    false,
    false,
  ])
})
