import fc from 'fast-check'
import { loadSetup } from '../../src/setup/load.ts'
import { expect, test } from '../support/index.ts'
import { catalog, skill, under } from './shop.ts'

const pathsIn = (value: unknown): string[][] =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, child]) => [[key], ...pathsIn(child).map((path) => [key, ...path])])
    : []

test('no wrong value in a manifest, catalog or state file stops the set-up from loading', async ({ world }) => {
  const root = world.homePath('.claude/plugins/kit')
  const declared = {
    skills: ['./skills'],
    commands: { hi: { content: 'Hi' } },
    hooks: [{}],
    userConfig: { key: { type: 'string', sensitive: true, default: 'a' } },
  }
  const record = { scope: 'project', projectPath: world.dir, installPath: root, entryDeclarations: declared }
  const source = { source: 'git', url: 'unused', path: '.claude-plugin/marketplace.json' }
  const sound = {
    'kit/.claude-plugin/plugin.json': { name: 'kit', skills: declared.skills, commands: declared.commands },
    'kit/.claude-plugin/marketplace.json': catalog([{ name: 'old', source: './' }], { renames: { older: 'old' } }),
    'installed_plugins.json': { plugins: { 'kit@shop': [record] } },
    'known_marketplaces.json': { shop: { source, installLocation: root } },
  }
  world.home({
    '.claude/settings.json': { enabledPlugins: { 'kit@shop': true, 'older@shop': true } },
    '.claude/skills/mine/SKILL.md': skill('mine'),
  })
  const wrongValues = fc.constantFrom(null, 1, '', '\0', '..', [], [null], {}, { toString: 1 })
  const property = fc.asyncProperty(fc.constantFrom(...pathsIn(sound)), wrongValues, async (path, value) => {
    const files = JSON.parse(JSON.stringify(sound))
    path.slice(0, -1).reduce((parent, key) => parent[key], files)[path.at(-1) as string] = value
    world.home(under('.claude/plugins', files))
    const { skills, problems } = await loadSetup({ cwd: world.dir, env: world.env() })
    expect(skills.map(({ name }) => name)).toContain('mine')
    expect(problems.filter(({ severity }) => severity === 'fatal')).toEqual([])
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
})
