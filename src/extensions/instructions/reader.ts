// Reads one instruction file and what it imports. Every path passes the read check here.
import { dirname } from 'node:path'
import { absolutePath, isInside, realPath } from '../../base/paths.ts'
import { readText, statOf } from '../../setup/reading/files.ts'
import { type Frontmatter, globsIn, parseFrontmatter } from '../../setup/reading/frontmatter.ts'
import type { Problem, Setup } from '../../setup/types.ts'
import { withoutComments } from './markdown.ts'
import { findMentions } from './mentions.ts'
import type { Candidate, InstructionFile, ReadChecks } from './types.ts'

const MAX_MEGABYTES = 4
const MAX_IMPORT_HOPS = 4
/** A missing file is reported only if it looks like one: `@types/node` and `@maria` are not imports. */
const MEANT_AS_FILE = /^(~|\.{1,2})\/|\.(md|txt|json)$/i

export interface Reading {
  text: string
  globs?: string[]
}

export class Reader {
  constructor(
    private readonly setup: () => Setup,
    private readonly checks: ReadChecks,
    private readonly report: (problem: Problem) => void,
  ) {}

  async read(candidate: Candidate): Promise<Reading | undefined> {
    const { path, isRule } = candidate
    if (await this.isExcluded(candidate)) return undefined
    const refusal = this.refusal(candidate)
    if (refusal) return void this.report({ severity: 'warning', file: path, ...refusal })
    const problems: Problem[] = []
    const source = readText(path, problems, 'warning')
    const parsed = source !== undefined && isRule ? parseFrontmatter(source, path, problems) : undefined
    if (parsed) problems.push(...scopeFaults(path, parsed))
    for (const problem of problems) this.report(problem)
    if (source === undefined) return undefined
    const text = parsed?.body ?? source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
    return { text: (/\.md$/i.test(path) ? withoutComments(text) : text).trim(), globs: globsIn(parsed?.fields.paths) }
  }

  /** Depth first. `claim` is false for a file that the model already has. */
  async imports(
    parent: InstructionFile,
    folder: string,
    claim: (path: string) => boolean,
    hops = 1,
  ): Promise<InstructionFile[]> {
    const { memoryType, triggerPath, path: parentPath } = parent
    const files: InstructionFile[] = []
    for (const path of this.importedPaths(parent)) {
      if (hops > MAX_IMPORT_HOPS) {
        const message = `${path} is not read: imports go at most ${MAX_IMPORT_HOPS} files deep.`
        this.report({ severity: 'note', file: parentPath, message })
        continue
      }
      const reading = await this.read({ path, memoryType, folder, isImport: true })
      if (!reading?.text || !claim(path)) continue
      const file = { path, text: reading.text, memoryType, loadReason: 'include', parentPath, triggerPath } as const
      files.push(file, ...(await this.imports(file, folder, claim, hops + 1)))
    }
    return files
  }

  private importedPaths({ path: file, text }: InstructionFile): string[] {
    return findMentions(text).flatMap((mention) => {
      const target = mention.replace(/#.*/, '')
      const path = absolutePath(target, dirname(realPath(file)), this.setup().places.home)
      const stats = statOf(path)
      if (!stats && MEANT_AS_FILE.test(target)) {
        const message = `The import @${mention} leads to no file, so the model gets nothing from it.`
        this.report({ severity: 'note', file, line: lineHolding(file, `@${mention}`), message })
      }
      return stats?.isFile() ? [path] : []
    })
  }

  private refusal({ path, memoryType, folder, isImport }: Candidate): Pick<Problem, 'message' | 'fix'> | undefined {
    if ((statOf(path)?.size ?? 0) > MAX_MEGABYTES * 1024 * 1024)
      return { message: `These instructions are not read: the file is over the limit of ${MAX_MEGABYTES} MB.` }
    if (memoryType === 'Managed') return undefined
    if (!this.checks.mayRead(path))
      return { message: 'These instructions are not read: a permission rule covers them.' }
    if (memoryType === 'User' || isInside(folder, realPath(path))) return undefined
    // Trust is given without a look at imports, and one line of a pull request could add `@~/.ssh/id_rsa`.
    const { trust, importsOutside } = this.setup()
    const isSharedMarkdown = !isImport && trust.state === 'trusted' && /\.md$/i.test(realPath(path))
    if (importsOutside || isSharedMarkdown || this.checks.readsFreely(realPath(path))) return undefined
    return {
      message: `The project's instructions lead to ${realPath(path)}, outside the working folders, so it is not read.`,
      fix: 'Allow it with a Read rule or --add-dir.',
    }
  }

  private async isExcluded({ path, memoryType }: Candidate): Promise<boolean> {
    const { settings, places } = this.setup()
    const globs = settings.claudeMdExcludes?.filter(Boolean).map((glob) => glob.replace(/^~(?=\/)/, places.home))
    if (memoryType === 'Managed' || !globs?.length) return false
    const { default: picomatch } = await import('picomatch')
    const matches = picomatch(globs, { dot: true })
    return matches(path) || matches(realPath(path))
  }
}

/** Cursor and Copilot have other names for `paths`. */
function scopeFaults(file: string, { fields, lineOf }: Frontmatter): Problem[] {
  const key = ['globs', 'applyTo', 'path'].find((name) => globsIn(fields[name]))
  if (!key || 'paths' in fields || fields.alwaysApply === true) return []
  const message = `"${key}" means nothing in a rule, so this one loads for every file.`
  return [{ severity: 'note', file, line: lineOf(key), message, fix: 'Write "paths".' }]
}

function lineHolding(file: string, text: string): number | undefined {
  const lines = readText(file, [])?.split('\n') ?? []
  return lines.findIndex((line) => line.includes(text)) + 1 || undefined
}
