// Finds the Markdown files of a source. Links are followed, and each target is visited once.
import { lstatSync, type Stats } from 'node:fs'
import { basename } from 'node:path'
import { realPath } from '../../base/paths.ts'
import { entriesOf, readText, statOf } from './files.ts'
import type { Reader } from './reader.ts'

export interface MarkdownFile {
  file: string
  text: string
  /** The folders between the source and the file, then the file's name without `.md`. */
  segments: string[]
}

const MARKDOWN = /\.md$/i
const MAX_DEPTH = 12

export class Finder {
  readonly #reader: Reader
  readonly #visited = new Set<string>()

  constructor(reader: Reader) {
    this.#reader = reader
  }

  /** `paths` are folders, which are searched to any depth, or single files. */
  markdown(paths: readonly string[]): MarkdownFile[] {
    return paths.flatMap((path) => this.#search(path, MARKDOWN.test(path) ? [basename(path)] : []))
  }

  /** `undefined` for a path that is missing or was reached before. */
  visit(path: string): Stats | undefined {
    const stats = statOf(path)
    this.#reader.stamp?.(path, stats)
    const identity = stats && `${stats.dev}:${stats.ino}`
    if (!identity || this.#visited.has(identity)) return undefined
    this.#visited.add(identity)
    return stats
  }

  read(file: string, stats = this.visit(file)): string | undefined {
    const { scope, problems } = this.#reader
    if (!stats || scope !== 'project' || !linksToNonMarkdown(file))
      return stats && readText(file, problems, 'error', stats)
    problems.push({ severity: 'warning', file, message: 'This link leads to no Markdown file, so it is not loaded.' })
    return undefined
  }

  #search(path: string, names: string[]): MarkdownFile[] {
    const stats = names.length <= MAX_DEPTH ? this.visit(path) : undefined
    if (stats?.isDirectory())
      return entriesOf(path, this.#reader.problems)
        .filter((entry) => !/^(\.|node_modules$)/.test(entry.name) && (!entry.isFile() || MARKDOWN.test(entry.name)))
        .flatMap(({ name }) => this.#search(`${path}/${name}`, [...names, name]))
    const text = stats && MARKDOWN.test(path) ? this.read(path, stats) : undefined
    return text === undefined ? [] : [{ file: path, text, segments: names.map((name) => name.replace(MARKDOWN, '')) }]
  }
}

/** A cloned project's link to `.env` or to a key would put that file's text before the model. */
function linksToNonMarkdown(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() === true && !MARKDOWN.test(realPath(file))
}
