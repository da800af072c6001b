// Makes the first snapshot of a large repository quick. Its index already says which files are unchanged, and its
// packs already hold them compressed. We take copies, so a checkpoint survives whatever happens to `.git`.
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { Facts } from './facts.ts'
import { itemsOf, MIB, type Store } from './store.ts'
import { look } from './versions.ts'

const MAX_COPIED_BYTES = 512 * MIB
const MAX_COPIED_FILES = 10_000
/** In a repository's config: a hash other than SHA-1, or a filter that might change a file and keep its size. */
const UNSUITABLE = /objectformat|\[filter "(?!lfs")/i
/** From `ls-files --stage -v`: not a submodule, not in conflict, and not marked for git to overlook. */
const PLAIN_ENTRY = /^H 1[02]0\d{3} (\w{40}) 0$/

/** `index` is a copy of the repository's. Throws if the repository is not suited. */
export async function seedFromRepository(store: Store, index: string): Promise<Facts> {
  const gitDir = join(store.root, '.git')
  if (UNSUITABLE.test(readFileSync(join(gitDir, 'config'), 'utf8'))) throw new Error('Its blobs may not be its files.')
  const listing = store.git(['ls-files', '--stage', '-v', '-z'], { index })
  const [listed] = await Promise.all([listing, copyObjects(join(gitDir, 'objects'), store)])
  const entries = itemsOf(listed).map((line) => {
    const tab = line.indexOf('\t')
    return { name: line.slice(tab + 1), id: PLAIN_ENTRY.exec(line.slice(0, tab))?.[1] }
  })

  const input = entries.map(({ id }) => `${id ?? '0'.repeat(40)}\n`).join('')
  const sizing = store.git(['cat-file', '--buffer', '--batch-check=%(objectsize)'], { input })
  const facts = new Facts()
  const [blobSizes, fileSizes] = await Promise.all([
    sizing.then((text) => text.split('\n')),
    measure(store, entries, facts),
  ])
  // Where the sizes differ, git has converted line ends or run a filter, and the file itself must be read.
  const unusable = entries.filter((_, at) => Number(blobSizes[at]) !== fileSizes[at])
  await store.setEntries(
    index,
    unusable.map(({ name }) => ({ name })),
  )
  return facts
}

/** Returns each file's size, and notes its mode in `facts`. */
async function measure(
  store: Store,
  entries: readonly { name: string }[],
  facts: Facts,
): Promise<(number | undefined)[]> {
  const sizes: (number | undefined)[] = []
  for (const { name } of entries) {
    // Yields, so that the git process running beside us is not stalled on a full pipe.
    if (sizes.length % 500 === 0) await new Promise(setImmediate)
    const stats = look(`${store.root}/${name}`)
    if (stats?.isFile()) facts.noteMode(name, stats.mode)
    sizes.push(stats?.size)
  }
  return sizes
}

async function copyObjects(objects: string, store: Store): Promise<void> {
  const names = readdirSync(objects, { recursive: true, encoding: 'utf8' })
    .filter((name) => /^(\w\w\/\w{38}|pack\/pack-\w+\.(pack|idx))$/.test(name))
    // Git uses a pack as soon as its `.idx` file is there, so that is copied last.
    .sort((a, b) => Number(a.endsWith('.idx')) - Number(b.endsWith('.idx')))
  const isSmall = (): boolean =>
    names.reduce((sum, name) => sum + statSync(join(objects, name)).size, 0) < MAX_COPIED_BYTES
  if (names.length > MAX_COPIED_FILES || !isSmall()) throw new Error('Reading the files is cheaper.')
  for (const name of names) {
    const target = store.path('objects', name)
    if (existsSync(target)) continue
    mkdirSync(dirname(target), { recursive: true })
    await store.withDraft(async (draft) => {
      copyFileSync(join(objects, name), draft, constants.COPYFILE_FICLONE)
      renameSync(draft, target)
    })
  }
}
