import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from '../support/index.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'starter/README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]
const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8')
const blocksOf = (page: string, language: string) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, 'gms'))].map(([, text]) => text)
const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.for(PAGES)('the links of %s lead somewhere', (page) => {
  const links = [
    ...textOf(page)
      .replace(/```.*?```|`[^`\n]*`/gs, '')
      .matchAll(/\]\((?!https?:)([^)]+)\)/g),
  ].map(([, link]) => link)
  const isBroken = (link: string) => {
    const [path, anchor] = link.split('#')
    const target = path ? join(dirname(page), path) : page
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor))
  }
  expect(links.filter(isBroken)).toEqual([])
})

test('the reference names every flag and command of --help', async ({ world }) => {
  const { stdout } = await world.exec(['--help'])
  const [flags, commands] = stdout.slice(stdout.indexOf('Scripts:')).split('Commands:')
  const names = commands.match(/(?<=^ {2})\w+/gm).map((name) => `reins ${name}`)
  expect(textOf('docs/commands.md')).toMention(...flags.match(/--[\w-]+/g), ...names)
})

const EXAMPLES = PAGES.flatMap((page) => [
  ...blocksOf(page, 'json').flatMap((text) => {
    if (/^\{\s*"(hooks|permissions|sandbox|statusLine|env)"/.test(text))
      return { page, file: '.claude/settings.json', text }
    return /^\{\s*"mcpServers"/.test(text) ? { page, file: '.mcp.json', text } : []
  }),
  ...blocksOf(page, 'markdown').flatMap((text) => {
    const file = {
      'docs/skills.md': 'skills/example/SKILL.md',
      'docs/subagents.md': 'agents/example.md',
      'docs/instructions.md': 'rules/example.md',
    }[page]
    return file ? { page, file: `.claude/${file}`, text } : []
  }),
])

test.for(EXAMPLES)('the example of $file in $page loads without a fault', async ({ file, text }, { world }) => {
  world.files({ [file]: text, '.claude/hooks/check.sh': '#!/bin/sh\n' })
  const { findings } = JSON.parse((await world.exec(['doctor', '--json'])).stdout)
  // An example may name a program that this machine lacks.
  expect(findings.filter(({ severity, message }) => severity === 'error' && !/not installed/.test(message))).toEqual([])
})

test("the example of Reins's own settings loads", async ({ world }) => {
  const { url } = await world.serve()
  world.home({ '.reins/settings.json': blocksOf('docs/models.md', 'jsonc')[0].replace(/https?:\/\/[\w.:]+/g, url) })
  const { code, stdout } = await world.exec(['models', 'office', '--json'], { env: { OFFICE_KEY: 'key' } })
  expect([code, stdout]).toEqual([0, expect.stringContaining('qwen3-coder')])
})
