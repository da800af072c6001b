import { expect, test, type World } from '../support/index.ts'
import {
  catalog,
  fails,
  installedFile,
  ok,
  openShop,
  plugin,
  publish,
  records,
  serveFiles,
  skill,
  stateListing,
  under,
  zip,
} from './shop.ts'

const CATALOG = '.claude-plugin/marketplace.json'
const reviewOf = (world: World, id: string) => world.read(installedFile(world, id, 'skills/review/SKILL.md'))
const revision = (marker: string) => ({ 'skills/review/SKILL.md': skill(marker) })

/** Sends both of GitHub's addresses to ~/repos. */
function standInForGitHub(world: World): void {
  const key = `url.file://${world.homePath('repos')}/.insteadOf`
  world.sh(
    `git config --global --add ${key} https://github.com/team/ && git config --global --add ${key} git@github.com:team/`,
  )
}

test('a git marketplace is added, followed and removed', async ({ world }) => {
  standInForGitHub(world)
  const entries = [{ name: 'kit', source: './kit' }]
  const { sha } = publish(world, 'shop', { [CATALOG]: catalog(entries), ...under('kit', revision('one')) })
  await ok(world, 'marketplace', 'add', 'team/shop')
  await ok(world, 'install', 'kit')
  expect(records(world, 'kit@shop')).toMatchObject([{ version: sha.slice(0, 12), gitCommitSha: sha }])

  publish(world, 'shop', {
    [CATALOG]: catalog([...entries, { name: 'late', source: './kit' }]),
    ...under('kit', revision('two')),
  })
  await ok(world, 'install', 'late@shop')
  await ok(world, 'update', 'kit')
  expect(reviewOf(world, 'kit@shop')).toMention('BODY_two')

  publish(world, 'shop', { [CATALOG]: '{ broken' })
  expect(await fails(world, 'marketplace', 'update')).toMention('team/shop:1')
  expect(await ok(world, 'details', 'kit')).toMention('kit:review')
  expect(await ok(world, 'marketplace', 'remove', 'shop')).toMention('Uninstalled kit@shop', 'Uninstalled late@shop')
  expect(world.homeJson('.claude/settings.json')).toEqual({ extraKnownMarketplaces: {}, enabledPlugins: {} })
  expect(world.exists(world.homePath('.claude/plugins/marketplaces/shop'))).toBe(false)
})

test('a marketplace that the project declares is fetched when it is first needed', async ({ world }) => {
  const { url } = publish(
    world,
    'shop',
    { [CATALOG]: catalog([{ name: 'kit', source: './' }]), ...revision('tagged') },
    'v1',
  )
  publish(world, 'shop', revision('latest'))
  await ok(world, 'marketplace', 'add', `${url}#v1`, '--scope', 'project')
  world.sh('rm -r ~/.claude/plugins')
  expect(await ok(world, 'list', '--available')).toMention('kit@shop')
  await ok(world, 'install', 'kit@shop')
  expect(reviewOf(world, 'kit@shop')).toMention('BODY_tagged')
})

test('git plugins come by repository, ref, commit and subfolder', async ({ world }) => {
  standInForGitHub(world)
  const { sha, url } = publish(world, 'kit', revision('first'))
  publish(world, 'kit', revision('tagged'), 'v2')
  publish(world, 'kit', { ...revision('head'), ...under('deep/er', revision('nested')) })
  const sources = {
    head: { source: 'github', repo: 'team/kit' },
    tagged: { source: 'url', url, ref: 'v2' },
    first: { source: 'url', url, ref: 'deleted', sha },
    nested: { source: 'git-subdir', url: 'team/kit', path: './deep/er' },
    escape: { source: 'git-subdir', url, path: '../..' },
  }
  await openShop(
    world,
    Object.entries(sources).map(([name, source]) => ({ name, source })),
  )
  for (const name of ['head', 'tagged', 'first', 'nested']) {
    await ok(world, 'install', `${name}@shop`)
    expect(reviewOf(world, `${name}@shop`)).toMention(`BODY_${name}`)
  }
  expect(world.exists(installedFile(world, 'head@shop', '.git'))).toBe(false)
  expect(await fails(world, 'install', 'escape')).toMention('leads outside')
})

test('a catalog at a URL serves archives, which get its headers and must match their digest', async ({ world }) => {
  const { url, routes, requests } = await serveFiles(world)
  const archive = (name: string, path: string, extra = {}) => ({
    name,
    source: { source: 'archive', url: url + path, ...extra },
  })
  routes['/kit.zip'] = await zip(under('kit-1.0', plugin('kit', {}, { 'run.sh': '#!/bin/sh\necho RAN' })))
  routes['/moved'] = () => '/kit.zip'
  routes['/m.json'] = catalog([
    archive('kit', '/moved'),
    archive('forged', '/kit.zip', { sha256: '0'.repeat(64) }),
    archive('gone', '/none?token=SECRET'),
    { name: 'path', source: './x' },
  ])
  world.home({
    '.claude/settings.json': {
      extraKnownMarketplaces: { shop: { source: { source: 'url', url: `${url}/m.json`, headers: { 'x-key': 'k' } } } },
    },
  })
  await ok(world, 'install', 'kit@shop')
  expect(world.sh(installedFile(world, 'kit@shop', 'run.sh'))).toBe('RAN\n')
  expect(requests.map(({ headers }) => headers['x-key'])).toEqual(['k', 'k', 'k'])

  const before = stateListing(world)
  expect(await fails(world, 'install', 'forged')).toMention('SHA-256')
  expect(await fails(world, 'install', 'path')).toMention('only a catalog')
  const gone = await fails(world, 'install', 'gone')
  expect([gone.includes('HTTP 404'), gone.includes('SECRET')]).toEqual([true, false])
  expect(stateListing(world)).toEqual(before)
})

test('an npm plugin is installed without its scripts', async ({ world }) => {
  const { url, routes } = await serveFiles(world)
  const manifest = { name: 'kit-package', version: '1.2.0', scripts: { postinstall: `touch ${world.path('ran')}` } }
  world.files(under('package', plugin('kit', {}, { 'package.json': manifest })))
  routes['/kit.tgz'] = Buffer.from(world.sh('tar cz package | base64'), 'base64')
  routes['/kit-package'] = {
    name: manifest.name,
    'dist-tags': { latest: '1.2.0' },
    versions: { '1.2.0': { ...manifest, dist: { tarball: `${url}/kit.tgz` } } },
  }
  world.home({ '.npmrc': `registry=${url}\nupdate-notifier=false\n` })
  await openShop(world, [
    { name: 'kit', source: { source: 'npm', package: 'kit-package', version: '^1.0.0', registry: url } },
  ])
  await ok(world, 'install', 'kit')
  expect([reviewOf(world, 'kit@shop').includes('BODY_kit'), world.exists('ran')]).toEqual([true, false])
})

test('a command source runs only once it is approved', async ({ world }) => {
  world.files(under('built', plugin('kit')))
  await openShop(world, [
    { name: 'kit', source: { source: 'command', command: `touch ~/ran; echo ${world.path('built')}` } },
  ])
  expect(await fails(world, 'install', 'kit')).toMention('--yes', 'touch ~/ran')
  expect(world.exists(world.homePath('ran'))).toBe(false)
  await ok(world, 'install', 'kit', '--yes')
  expect(reviewOf(world, 'kit@shop')).toMention('BODY_kit')
})

test('an interrupted install clears up', async ({ world }) => {
  await openShop(world, [{ name: 'slow', source: { source: 'command', command: 'touch ~/started; sleep 60' } }])
  const before = stateListing(world)
  const { code } = await world.exec(['plugin', 'install', 'slow', '-y'], {
    async drive(child) {
      await expect.poll(() => world.exists(world.homePath('started'))).toBe(true)
      child.kill('SIGINT')
    },
  })
  expect([code, stateListing(world)]).toEqual([1, before])
})

test('reserved names and managed settings keep marketplaces and plugins out', async ({ world }) => {
  standInForGitHub(world)
  publish(world, 'fake', { [CATALOG]: catalog([], { name: 'claude-plugins-official' }) })
  expect(await fails(world, 'marketplace', 'add', 'team/fake')).toMention('reserved')
  await openShop(world, ['kit'], under('kit', plugin('kit')))

  const refusal = async (policy: object, ...args: string[]) => {
    world.home({ 'managed/managed-settings.json': policy })
    return (await world.exec(['plugin', ...args], { env: { REINS_MANAGED_DIR: world.homePath('managed') } })).stderr
  }
  const blocked = { blockedMarketplaces: [{ source: 'github', repo: 'team/*' }] }
  expect(await refusal(blocked, 'marketplace', 'add', 'git@github.com:team/fake.git')).toMention('blockedMarketplaces')
  expect(await refusal({ strictKnownMarketplaces: [] }, 'install', 'kit@shop')).toMention('strictKnownMarketplaces')
  expect(await refusal({ enabledPlugins: { 'kit@shop': false } }, 'install', 'kit')).toMention('forbid the plugin')
  expect(world.exists(world.homePath('.claude/plugins/cache'))).toBe(false)
})

test('a folder that the user keeps among the checkouts is neither replaced nor deleted', async ({ world }) => {
  const own = '.claude/plugins/marketplaces/shop'
  world.home(under(own, { [CATALOG]: catalog([]), notes: 'MINE' }))
  await ok(world, 'marketplace', 'add', `~/${own}`)
  const { url } = publish(world, 'shop', { [CATALOG]: catalog([]) })
  expect(await fails(world, 'marketplace', 'add', url)).toMention('of your own')
  await ok(world, 'marketplace', 'remove', 'shop')
  expect(world.read(world.homePath(`${own}/notes`))).toBe('MINE')
})

test("a password in a marketplace's address is neither shown nor shared", async ({ world }) => {
  const { url, routes } = await serveFiles(world)
  routes['/m.json'] = catalog([])
  const address = `${url.replace('//', '//me:HUNTER2@')}/m.json`
  const said = [
    await fails(world, 'marketplace', 'add', address, '--scope', 'project'),
    await ok(world, 'marketplace', 'add', address),
    await ok(world, 'marketplace', 'list'),
    await ok(world, 'marketplace', 'list', '--json'),
  ]
  expect(said.join()).not.toMention('HUNTER2')
  expect(world.exists('.claude')).toBe(false)
})

test('a sparse marketplace installs a plugin with its locked packages, running no script', async ({ world }) => {
  const { url: registry, routes } = await serveFiles(world)
  const scripts = { postinstall: `touch ${world.path('ran')}` }
  world.files({ 'package/package.json': { name: 'dep', version: '1.0.0', scripts } })
  routes['/dep.tgz'] = Buffer.from(world.sh('tar cz package | base64'), 'base64')
  world.home({ '.npmrc': `registry=${registry}\nupdate-notifier=false\n` })
  const dependencies = { dep: '1.0.0' }
  const packages = { '': { dependencies }, 'node_modules/dep': { version: '1.0.0', resolved: `${registry}/dep.tgz` } }
  const { url } = publish(world, 'shop', {
    [CATALOG]: catalog([{ name: 'kit', source: './kit' }]),
    'bulk/big': 'x',
    ...under('kit', {
      'package.json': { dependencies, scripts },
      'package-lock.json': { lockfileVersion: 3, packages },
    }),
  })
  await ok(world, 'marketplace', 'add', url, '--sparse', 'kit')
  await ok(world, 'install', 'kit')
  const dependency = installedFile(world, 'kit@shop', 'node_modules/dep/package.json')
  const bulk = world.homePath('.claude/plugins/marketplaces/shop/bulk')
  expect([dependency, bulk, 'ran'].map(world.exists)).toEqual([true, false, false])
})

test('updating every plugin fetches their marketplace once', async ({ world }) => {
  const entries = ['one', 'two'].map((name) => ({ name, source: `./${name}` }))
  const files = { [CATALOG]: catalog(entries), ...under('one', plugin('one')), ...under('two', plugin('two')) }
  await ok(world, 'marketplace', 'add', publish(world, 'shop', files).url)
  for (const { name } of entries) await ok(world, 'install', name)
  expect((await ok(world, 'update')).match(/Cloning/g)).toHaveLength(1)
})
