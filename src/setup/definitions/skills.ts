// Skills, and the legacy commands that are read as skills.
import { basename, dirname } from 'node:path'
import { clip } from '../../base/text.ts'
import { EFFORTS } from '../../models/types.ts'
import { readHooks } from '../hooks/hooks.ts'
import { type Fields, readMarkdown } from '../reading/fields.ts'
import { entriesOf, statOf } from '../reading/files.ts'
import { globsIn } from '../reading/frontmatter.ts'
import { childPart } from '../reading/json-part.ts'
import { Finder, type MarkdownFile } from '../reading/markdown-files.ts'
import { admits, type Reader, report } from '../reading/reader.ts'
import { expandKnown, type Lookup, sourceVariables } from '../reading/variables.ts'
import type { Skill, Source, ToolPattern } from '../types.ts'

/** A fenced block, in which `$arguments` is somebody's variable, or else the placeholder itself. */
const LOWER_CASE_PLACEHOLDER = /^[ \t]*```(?!!)[\s\S]*?^[ \t]*```|(?<!\\)\$arguments(?!\w|->)/gm
const MAX_FALLBACK_DESCRIPTION = 250

export function readSkills(
  { skills, commands, namedCommands = [] }: Pick<Source, 'skills' | 'commands' | 'namedCommands'>,
  reader: Reader,
): Skill[] {
  const finder = new Finder(reader)
  const folders = skills.flatMap((folder) => skillFilesIn(folder, finder, reader))
  return [
    ...folders.map((found) => readSkill(found, 'skill', reader)),
    ...[...commandFiles(commands, reader), ...namedCommands].map((found) => readSkill(found, 'command', reader)),
  ]
}

/** Among commands, a folder with a SKILL.md is one command, named after the folder. The files beside it support it. */
function commandFiles(paths: readonly string[], reader: Reader): MarkdownFile[] {
  const files = new Finder(reader).markdown(paths)
  const skillFolders = new Set(files.flatMap(({ file }) => (basename(file) === 'SKILL.md' ? dirname(file) : [])))
  return files.flatMap((found) => {
    const folder = dirname(found.file)
    if (!skillFolders.has(folder) || basename(folder) === 'commands') return found
    if (basename(found.file) !== 'SKILL.md') return []
    return { ...found, segments: [...found.segments.slice(0, -2), basename(folder)] }
  })
}

function skillFilesIn(folder: string, finder: Finder, reader: Reader): MarkdownFile[] {
  if (!finder.visit(folder)) return []
  const entries = entriesOf(folder, reader.problems)
  if (reader.plugin && entries.some(({ name }) => name === 'SKILL.md')) return skillFile(folder, finder, reader)
  return entries.flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (entry.name.startsWith('.')) return []
    if (entry.isFile()) return noteLooseFile(path, finder, reader)
    if (entry.isSymbolicLink() && !statOf(path)) {
      reader.problems.push({ severity: 'warning', file: path, message: 'This link leads nowhere, so no skill loads.' })
      return []
    }
    // A skill folder with a manifest is a plugin, and is loaded as one.
    return !reader.plugin && statOf(`${path}/.claude-plugin/plugin.json`) ? [] : skillFile(path, finder, reader)
  })
}

function skillFile(folder: string, finder: Finder, reader: Reader, name = 'SKILL.md'): MarkdownFile[] {
  const file = `${folder}/${name}`
  const text = finder.read(file)
  if (text !== undefined) return [{ file, text, segments: [basename(folder)] }]
  const names = name === 'SKILL.md' ? entriesOf(folder, reader.problems).map((entry) => entry.name) : [name]
  const other = names.includes(name) ? undefined : names.find((entry) => entry.toLowerCase() === 'skill.md')
  if (!other) return noteMisplacedSkills(folder, names, reader)
  const message = `Reins reads "${other}", but Claude Code may look for "SKILL.md" alone.`
  reader.problems.push({ severity: 'note', file: `${folder}/${other}`, line: 1, message, fix: 'Rename the file.' })
  return skillFile(folder, finder, reader, other)
}

function noteMisplacedSkills(folder: string, names: readonly string[], { problems }: Reader): [] {
  const message = 'This skill is not loaded: its folder is one level too deep.'
  for (const file of names.map((name) => `${folder}/${name}/SKILL.md`).filter((path) => statOf(path)))
    problems.push({ severity: 'note', file, line: 1, message, fix: `Move its folder into ${dirname(folder)}.` })
  return []
}

function noteLooseFile(file: string, finder: Finder, reader: Reader): [] {
  if (!file.endsWith('.md') || !/^\uFEFF?---\r?\n(.*\r?\n){0,5}description:/.test(finder.read(file) ?? '')) return []
  const message = 'This file is not loaded: a skill needs a folder of its own.'
  const fix = `Move it to ${basename(file, '.md')}/SKILL.md.`
  reader.problems.push({ severity: 'warning', file, line: 1, message, fix })
  return []
}

function readSkill({ file, text, segments }: MarkdownFile, kind: 'skill' | 'command', reader: Reader): Skill {
  const { scope, plugin } = reader
  const { fields, body } = readMarkdown(text, file, reader)
  const directory = dirname(file)
  const { name, alias } = namesOf(
    segments.join(':'),
    kind === 'skill' ? fields.text('name') : undefined,
    directory,
    reader,
  )
  const variables = sourceVariables(reader, 'model')
  const argumentNames = fields.list('arguments', /[\s,]+/) ?? []
  const content = argumentNames.includes('arguments') ? body : withProperPlaceholder(body, { file, text }, reader)
  const model = fields.text('model')
  const hooks = fields.part('hooks')
  const shell = fields.part('shell')
  if (shell?.value === 'powershell')
    report(reader, shell, 'warning', 'Reins does not support PowerShell, and uses bash.')
  return {
    name,
    alias,
    description: [fields.text('description') ?? firstParagraph(body), fields.text('when_to_use')].join(' ').trim(),
    argumentHint: fields.text('argument-hint'),
    argumentNames,
    modelInvocable: !fields.flag('disable-model-invocation'),
    userInvocable: fields.flag('user-invocable') ?? true,
    allowedTools: grantedTools(fields, name, reader, (key) =>
      key === 'CLAUDE_SKILL_DIR' ? directory : variables(key),
    ),
    disallowedTools: fields.patterns('disallowed-tools') ?? [],
    model: model === 'inherit' ? undefined : model,
    effort: fields.oneOf('effort', EFFORTS),
    forkAgent: fields.text('context') === 'fork' ? (fields.text('agent') ?? 'general-purpose') : undefined,
    hooks: hooks ? readHooks(hooks, reader, `the skill ${name}`) : [],
    paths: kind === 'skill' ? globsIn(fields.part('paths')?.value) : undefined,
    body: content,
    directory,
    origin: { scope, file, line: 1, ...(plugin && { plugin }) },
  }
}

/** A skill goes by its folder, and its `name` is an alias. At a plugin's root, `name` is the name itself. */
function namesOf(
  own: string,
  label: string | undefined,
  directory: string,
  { plugin }: Reader,
): Pick<Skill, 'name' | 'alias'> {
  if (!plugin) return { name: own, alias: label === own ? undefined : label }
  const name = `${plugin.name}:${own}`
  const alias = label && `${plugin.name}:${label.replace(`${plugin.name}:`, '').replace(/\s+/g, '-')}`
  if (alias && directory === plugin.root) return { name: alias }
  return { name, alias: alias === name ? undefined : alias }
}

function grantedTools(fields: Fields, name: string, reader: Reader, variables: Lookup): ToolPattern[] {
  const patterns = fields.patterns('allowed-tools') ?? []
  if (patterns.length === 0) return []
  const summary = `skill ${name} may use unasked: ${patterns.map(({ text }) => text).join(', ')}`
  if (!admits(reader, { summary, part: childPart(fields.whole, 'allowed-tools') })) return []
  return patterns.map((pattern) =>
    pattern.specifier ? { ...pattern, specifier: expandKnown(pattern.specifier, variables) } : pattern,
  )
}

function withProperPlaceholder(body: string, { file, text }: { file: string; text: string }, reader: Reader): string {
  const repair = (source: string): string =>
    source.replace(LOWER_CASE_PLACEHOLDER, (found) => (found === '$arguments' ? '$ARGUMENTS' : found))
  const proper = body.includes('$arguments') ? repair(body) : body
  if (proper === body) return body
  const line = text.split('\n').findIndex((candidate) => candidate.includes('$arguments')) + 1
  const message = 'Reins reads $arguments as $ARGUMENTS, but Claude Code does not.'
  reader.problems.push({ severity: 'note', file, line, message, fix: 'Write $ARGUMENTS.', repair })
  return proper
}

/** False for a command file. */
export function hasOwnFolder({ origin }: Skill): boolean {
  return /\/skill\.md$/i.test(origin.file)
}

/** What stands in for a missing description. */
export function firstParagraph(body: string): string {
  const [paragraph = ''] = body.replace(/^<!--[\s\S]*?-->\s*/, '').split(/\n\s*\n/, 1)
  return clip(paragraph.replace(/^#+\s*/, '').replace(/\s+/g, ' '), MAX_FALLBACK_DESCRIPTION)
}
