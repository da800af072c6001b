// The project's files and folders, for completion. One pass over 100,000 of them takes a few milliseconds.
import type { Runtime } from '../../../engine/session/runtime.ts'
import { ripgrep, SKIP_VERSION_CONTROL } from '../../../tools/search/ripgrep.ts'
import type { ToolContext } from '../../../tools/types.ts'

interface Listing {
  paths: string[]
  lowered: string[]
}

const FRESH_MS = 5000
/** Above any path's length, so that the kind of match counts first and shortness second. */
const RANK = 10_000

export class FileIndex {
  private listing?: Promise<Listing>
  private listedAt = 0

  constructor(private readonly runtime: Runtime) {}

  /** Best first. A list that has grown old still answers, while a new one is made. */
  async search(query: string, limit: number): Promise<string[]> {
    if (Date.now() - this.listedAt > FRESH_MS) this.refresh()
    const { paths = [], lowered = [] } = (await this.listing) ?? {}
    const wanted = query.toLowerCase()
    const best: { score: number; index: number }[] = []
    let worst = Number.POSITIVE_INFINITY
    for (let index = 0; index < lowered.length; index++) {
      const score = scoreOf(lowered[index] as string, wanted)
      if (score >= worst) continue
      best.splice(best.findLastIndex((each) => each.score <= score) + 1, 0, { score, index })
      if (best.length > limit) worst = best.pop()?.score ?? worst
    }
    return best.map(({ index }) => paths[index] as string)
  }

  private refresh(): void {
    this.listedAt = Number.POSITIVE_INFINITY
    const next = list(this.runtime)
    this.listing ??= next
    void next.then(() => {
      this.listing = next
      this.listedAt = Date.now()
    })
  }
}

async function list({ setup, childEnv: env, main }: Runtime): Promise<Listing> {
  const args = ['--files', '--hidden', '--null', ...SKIP_VERSION_CONTROL]
  if (setup.settings.respectGitignore === false) args.push('--no-ignore')
  const context = { env, signal: new AbortController().signal } as ToolContext
  const { text } = await ripgrep(args, main.workspace.root, context).catch(() => ({ text: '' }))
  const files = text.split('\0').slice(0, -1)
  const folders = new Set<string>()
  for (const file of files) {
    for (let folder = parentOf(file); folder && !folders.has(folder); folder = parentOf(folder)) folders.add(folder)
  }
  const paths = [...folders, ...files]
  return { paths, lowered: paths.map((path) => path.toLowerCase()) }
}

/** With its closing slash, or empty at the top. */
function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
}

/** Lower is better, and infinity is no match. */
function scoreOf(path: string, query: string): number {
  if (!hasInOrder(path, query, 0) || (path === query && path.endsWith('/'))) return Number.POSITIVE_INFINITY
  const name = path.lastIndexOf('/', path.length - 2) + 1
  if (path.startsWith(query) && name <= query.length) return path.length + (path[name] === '.' ? RANK / 2 : 0)
  if (path.startsWith(query, name)) return RANK + path.length
  if (path.includes(query)) return 2 * RANK + path.length
  return (hasInOrder(path, query, name) ? 3 : 4) * RANK + path.length
}

function hasInOrder(text: string, letters: string, from: number): boolean {
  let at = from
  for (let index = 0; index < letters.length; index++) {
    at = text.indexOf(letters.charAt(index), at) + 1
    if (at === 0) return false
  }
  return true
}
