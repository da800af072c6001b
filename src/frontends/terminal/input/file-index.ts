// The project's files, listed when a mention is first typed and again when the list has grown old.
import { type Dirent, readdirSync } from 'node:fs'
import { absolutePath } from '../../../base/paths.ts'
import { endGroup, releaseGroup } from '../../../base/process.ts'
import type { Runtime } from '../../../engine/session/runtime.ts'
import { SKIP_VERSION_CONTROL, startRipgrep } from '../../../tools/search/ripgrep.ts'
import { PathSearch } from './path-search.ts'

const FRESH_MS = 5000
/** In a home folder or a whole disk, what has been listed by then must do. */
const MAX_LISTING_MS = 5000
const LEADS_OUTSIDE = /^(~|\.\.)?\//

export class FileIndex {
  private paths?: Promise<PathSearch>
  private listedAt = 0

  constructor(private readonly runtime: Runtime) {}

  /** Best first. An old list still answers, while a new one is made. */
  async search(query: string, limit: number): Promise<string[]> {
    if (LEADS_OUTSIDE.test(query)) return this.inTypedFolder(query, limit)
    if (Date.now() - this.listedAt > FRESH_MS) this.refresh()
    return (await this.paths)?.find(query, limit) ?? []
  }

  /** A folder at a time, as in a shell. */
  inTypedFolder(typed: string, limit: number): string[] {
    const { main, setup } = this.runtime
    const folder = typed.slice(0, typed.lastIndexOf('/') + 1)
    const start = typed.slice(folder.length)
    const names = entriesOf(absolutePath(folder || '.', main.workspace.cwd, setup.places.home))
      .filter(({ name }) => name.toLowerCase().startsWith(start.toLowerCase()))
      .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''))
    return new PathSearch()
      .add(names)
      .find(start, limit)
      .map((name) => folder + name)
  }

  private refresh(): void {
    this.listedAt = Number.POSITIVE_INFINITY
    const next = list(this.runtime)
    this.paths ??= next
    void next.then(() => {
      this.paths = next
      this.listedAt = Date.now()
    })
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    // Half-typed, or not ours to read.
    return []
  }
}

/** A piece at a time, so that keys are not kept waiting and the whole listing is never in memory twice. */
function list({ setup, childEnv, main }: Runtime): Promise<PathSearch> {
  const args = ['--files', '--hidden', '--null', ...SKIP_VERSION_CONTROL]
  if (setup.settings.respectGitignore === false) args.push('--no-ignore')
  const search = new PathSearch()
  const child = startRipgrep(args, main.workspace.root, childEnv)
  const timer = setTimeout(endGroup, MAX_LISTING_MS, child)
  let unfinished = ''
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    const files = (unfinished + text).split('\0')
    unfinished = files.pop() ?? ''
    search.add(files)
  })
  return new Promise((resolve) =>
    // Without ripgrep there is nothing to offer. Grep and Glob say why.
    child
      .on('error', () => {})
      .on('close', () => {
        clearTimeout(timer)
        releaseGroup(child)
        resolve(search)
      }),
  )
}
