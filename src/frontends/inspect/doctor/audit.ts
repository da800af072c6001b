// Finds what is out of date in one instruction file: missing paths and scripts, and stale TODOs.
import { dirname } from 'node:path'
import { didYouMean } from '../../../setup/problems.ts'
import { type Finding, warning } from './finding.ts'
import type { Repository } from './repository.ts'

interface Line {
  file: string
  line: number
  text: string
  isCode: boolean
}

const MAX_LINES = 200
const PATH =
  /(?<=^|[\s`("'])(?:\.{1,2}\/)*(?:\.?[\w-][\w.-]*\/)+(?:[\w.-]*\w\.[a-z]{1,5})?(?=$|[\s`)"',;:#]|\.(?:\s|$))/g
const LINKED_FILE = /(?<=\]\()[\w.-]+\.md(?=[)#])/g
/** A host's name, a stand-in, or two words joined by a slash. */
const NOT_A_PATH =
  /^[\w.-]+\.(com|org|io|net|dev|ai|sh)\/|\b(foo|bar|baz|path\/to|my[-_A-Z]\w*|your\w*|example|name|x+|YYYY)\b|\/[A-Z][a-z]+\.js$|\.\w+\/\w+\.\w+$/
/** Such a line may well name something that is not there. */
const HYPOTHETICAL =
  /\b(e\.g|for example|examples?|such as|like|create[sd]?|generate[sd]?|written to|if|never|not|no|don't|avoid|instead of|removed|deleted|formerly|optional)\b/i
const SCRIPT_CALL =
  /\b(?:(?:npm|pnpm|yarn|bun) run(?:-script)? +([a-z][\w:-]*\w)|(?:pnpm|yarn|bun) +([a-z][\w-]*:[\w:-]*\w)|npm +(test))(?![\w./:<*{$-]*[\w/<*{$])/g
const TODO =
  /^[\s>*#-]*(?:\[ \] )?(?:TODO|FIXME)\b(?![ ](?:[Cc]omments?|[Ll]ists?|[Ii]tems?))|(?<![`"'/#] ?)\b(?:TODO|FIXME)(?:\([^)]*\))?:/

export function checkLength(file: string, text: string): Finding[] {
  const { length } = text.trimEnd().split('\n')
  const message = `The file has ${length} lines. Past ${MAX_LINES}, a model follows each of them less reliably.`
  const fix = 'Move what concerns only some files into .claude/rules, with "paths".'
  return length > MAX_LINES ? [warning({ file, line: MAX_LINES + 1 }, message, fix)] : []
}

export async function checkCurrency(file: string, text: string, repository: Repository): Promise<Finding[]> {
  const lines = linesOf(file, text)
  const prose = lines.filter(({ isCode }) => !isCode)
  return [
    ...(await missingPaths(prose, repository)),
    ...lines.flatMap((line) => missingScripts(line, repository)),
    ...prose.flatMap(staleTodo),
  ]
}

/** Comments are blanked, as the model never sees them. */
function linesOf(file: string, source: string): Line[] {
  let isCode = false
  const visible = source.replace(/<!--(?:(?!<!--)[\s\S])*?-->/g, (comment) => comment.replace(/.+/g, ''))
  return visible.split(/\r?\n/).map((text, index) => {
    if (/^\s*(```|~~~)/.test(text)) isCode = !isCode
    return { file, line: index + 1, text, isCode }
  })
}

async function missingPaths(lines: readonly Line[], repository: Repository): Promise<Finding[]> {
  const missing = lines.flatMap((line) =>
    pathsIn(line.text).flatMap((path) => (repository.holds(path, dirname(line.file)) ? [] : { line, path })),
  )
  const ignored = await repository.ignored(missing.map(({ path }) => path))
  return missing
    .filter(({ path }) => !ignored.includes(path))
    .map(({ line, path }) =>
      warning(line, `${path} does not exist, so the model is sent astray.`, 'Correct the path, or remove it.'),
    )
}

function pathsIn(text: string): string[] {
  const paths = [...(text.match(PATH) ?? []), ...(text.match(LINKED_FILE) ?? [])].filter(
    (path) => !NOT_A_PATH.test(path),
  )
  const words = paths.reduce((rest, path) => rest.replaceAll(path, ''), text)
  // One word with a slash after it is as often a branch prefix, or half of a pair, as a folder.
  const isFolder = (path: string): boolean => text.includes(`\`${path}\``) && !/branch|prefix/i.test(text)
  return HYPOTHETICAL.test(words) ? [] : paths.filter((path) => !/^[\w-]+\/$/.test(path) || isFolder(path))
}

function missingScripts(line: Line, repository: Repository): Finding[] {
  return [...line.text.matchAll(SCRIPT_CALL)].flatMap(([call, ...names]) => {
    const name = names.find(Boolean) ?? ''
    const scripts = repository.packageScripts()
    if (!scripts || scripts.has(name) || /\b(not|never|don't|instead of)\b/i.test(line.text)) return []
    const fix = didYouMean(name, [...scripts]) ?? 'Correct the command, or remove it.'
    return warning(line, `"${call}" would fail: package.json has no script "${name}".`, fix)
  })
}

/** One with a date in the future is a plan. Any other is read by the model at every start as work to do. */
function staleTodo(line: Line): Finding[] {
  const date = /\b\d{4}-\d{2}(-\d{2})?\b/.exec(line.text)?.[0]
  if (!TODO.test(line.text) || (date && Date.parse(date) > Date.now())) return []
  return [
    warning(line, 'A stale TODO is sent to the model at every start.', 'Do it, or move it to your issue tracker.'),
  ]
}
