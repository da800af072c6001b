// Decides which new and changed files go into a snapshot. We walk new folders ourselves, because git would
// leave out nested repositories and ignored files, and knows no limit on size.
import { accessSync, constants, readdirSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { ancestors } from '../../base/paths.ts'
import { attempt } from '../attempt.ts'
import { FACTS_FILE } from './facts.ts'
import { itemsOf, MIB, type Store, zeroEnded } from './store.ts'
import { look, MAX_FILE_MIB } from './versions.ts'

export type OnFile = (path: string, changedAt: number) => void

interface Entry {
  name: string
  stats: Stats
}

const MAX_NEW_FILES = 200_000
const MAX_NEW_MIB = 1024
const MAX_IGNORED_FILE_BYTES = MIB
const MAX_IGNORED_FOLDER_ENTRIES = 200
const MAX_IGNORED_FOLDER_BYTES = 5 * MIB
const ENTRIES_PER_TICK = 2000

export class Survey {
  /** The mode of each file to keep. A link has none. */
  readonly kept = new Map<string, number | undefined>()
  readonly skipped = new Set<string>()
  private readonly ignored = new Map<string, boolean>()
  private readonly smallFolders = new Map<string, boolean>()
  private visited = 0
  private bytes = 0

  constructor(
    private readonly store: Store,
    private readonly onFile?: OnFile,
  ) {}

  /** Goes down a level at a time, so that git is asked what is ignored once a level. */
  async visit(names: readonly string[]): Promise<void> {
    if (names.length === 0) return
    if (this.visited + names.length > MAX_NEW_FILES) throw new UserError(`it has over ${MAX_NEW_FILES} files`)
    const folders: string[] = []
    const large: Entry[] = []
    await this.learnIgnored([...new Set(names.map(dirname))].flatMap((folder) => ancestors(folder, '.')))
    for (const name of names) {
      if (++this.visited % ENTRIES_PER_TICK === 0) await new Promise(setImmediate)
      const stats = this.isInBulkyFolder(dirname(name)) ? undefined : look(this.pathOf(name))
      if (stats?.isDirectory()) folders.push(name)
      else if (stats && stats.size > MAX_IGNORED_FILE_BYTES) large.push({ name, stats })
      else if (stats) this.keep({ name, stats })
    }
    await this.learnIgnored([...folders, ...large.map(({ name }) => name)])
    for (const entry of large) {
      if (this.ignored.get(entry.name) || entry.stats.size > MAX_FILE_MIB * MIB) this.skipped.add(entry.name)
      else this.keep(entry)
    }
    await this.visit(folders.flatMap((folder) => (this.isInBulkyFolder(folder) ? [] : this.childrenOf(folder))))
  }

  private keep({ name, stats }: Entry): void {
    if (name === FACTS_FILE) return
    const path = this.pathOf(name)
    this.onFile?.(path, stats.ctimeMs)
    if (stats.isSymbolicLink()) this.kept.set(name, undefined)
    else if (stats.isFile() && isReadable(path)) this.kept.set(name, stats.mode)
    else this.skipped.add(name)
    this.bytes += stats.size
    if (this.bytes > MAX_NEW_MIB * MIB) throw new UserError(`it has over ${MAX_NEW_MIB} MiB of new files`)
  }

  private childrenOf(folder: string): string[] {
    const isOurs = this.pathOf(folder) === this.store.reinsDir
    const names = isOurs ? undefined : attempt(() => readdirSync(this.pathOf(folder)))
    if (!names) this.skipped.add(folder)
    return (names ?? []).filter((name) => name !== '.git').map((name) => `${folder}/${name}`)
  }

  /** An ignored folder is kept whole if it is small, and else not at all. The outermost one decides. */
  private isInBulkyFolder(folder: string): boolean {
    if (!this.ignored.get(folder)) return false
    if (this.ignored.get(dirname(folder))) return this.isInBulkyFolder(dirname(folder))
    const isSmall = this.smallFolders.get(folder) ?? this.isSmall(folder)
    this.smallFolders.set(folder, isSmall)
    if (!isSmall) this.skipped.add(folder)
    return !isSmall
  }

  private isSmall(folder: string): boolean {
    const names = [folder]
    let bytes = 0
    for (const name of names) {
      const stats = look(this.pathOf(name))
      const children = stats?.isDirectory() ? this.childrenOf(name) : []
      if (stats?.isFile() && stats.size <= MAX_IGNORED_FILE_BYTES) bytes += stats.size
      if (names.length + children.length > MAX_IGNORED_FOLDER_ENTRIES || bytes > MAX_IGNORED_FOLDER_BYTES) return false
      names.push(...children)
    }
    return true
  }

  private async learnIgnored(names: readonly string[]): Promise<void> {
    const unknown = [...new Set(names)].filter((name) => name !== '.' && !this.ignored.has(name))
    if (unknown.length === 0) return
    for (const name of unknown) this.ignored.set(name, false)
    // The `./` keeps a name that begins with a colon from being read as a pathspec.
    const input = zeroEnded(unknown.map((name) => `./${name}`))
    const found = await this.store.git(['check-ignore', '--no-index', '--stdin', '-z'], { input, mayFindNothing: true })
    for (const name of itemsOf(found)) this.ignored.set(name.slice(2), true)
  }

  private pathOf(name: string): string {
    return join(this.store.root, name)
  }
}

function isReadable(path: string): boolean {
  return attempt(() => accessSync(path, constants.R_OK) ?? true) ?? false
}
