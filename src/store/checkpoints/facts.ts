// What a git tree cannot say about a folder. It is kept as one more file inside each snapshot.
import { dirname } from 'node:path'
import type { Store } from './store.ts'
import { LINK_MODE } from './versions.ts'

export const FACTS_FILE = '.reins-checkpoint-facts'

export class Facts {
  /** Files and folders that were there, but were left out. */
  skipped: Set<string>
  private readonly umask: number
  /** Git keeps only the run bit, so these are the modes that do not follow from it and the umask. */
  private readonly modes: Map<string, number>

  constructor(private readonly text = '') {
    const { umask = process.umask(), modes = [], skipped = [] } = text ? JSON.parse(text) : {}
    this.umask = umask
    this.modes = new Map(modes)
    this.skipped = new Set(skipped)
  }

  static async read(store: Store, from: { tree: string } | { index: string }): Promise<Facts> {
    const name = `${'tree' in from ? from.tree : ''}:${FACTS_FILE}`
    return new Facts(await store.git(['cat-file', 'blob', name], 'index' in from ? from : {}))
  }

  /** The index entry to set, if anything has changed. */
  save(store: Store): { name: string; id: string }[] {
    const text = JSON.stringify({ umask: this.umask, modes: [...this.modes].sort(), skipped: [...this.skipped].sort() })
    return text === this.text ? [] : [{ name: FACTS_FILE, id: store.saveBlob(Buffer.from(text)) }]
  }

  /** The name, or the folder above it, that was left out. */
  skippedPart(name: string): string | undefined {
    return name === '.' ? undefined : this.skipped.has(name) ? name : this.skippedPart(dirname(name))
  }

  modeOf(name: string, gitMode: number): number {
    return gitMode === LINK_MODE ? gitMode : (this.modes.get(name) ?? this.usualMode(gitMode))
  }

  /** Without a mode, the file is gone or is a link. */
  noteMode(name: string, mode?: number): void {
    if (mode === undefined || mode === this.usualMode(mode)) this.modes.delete(name)
    else this.modes.set(name, mode)
  }

  /** Files with an unusual mode here that have another in `other`. */
  modesUnlike(other: Facts): string[] {
    return [...this.modes].filter(([name, mode]) => other.modes.get(name) !== mode).map(([name]) => name)
  }

  private usualMode(mode: number): number {
    return 0o100000 | ((mode & 0o100 ? 0o777 : 0o666) & ~this.umask)
  }
}
