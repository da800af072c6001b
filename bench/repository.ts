// Large repositories take long to build, so each is built once and is moved into the project that needs it.
import { renameSync, rmSync } from 'node:fs'
import { World } from '../test/support/world.ts'

type Repository = { store: World; holder: World }

const repositories = new Map<number, Repository>()

/** Returns what brings a committed tree of this many source files into the world's project. */
export function borrowRepository(world: World, count: number): () => void {
  const repository = repositories.get(count) ?? build(count)
  repositories.set(count, repository)
  rmSync(world.path('.git'), { recursive: true })
  world.defer(() => move(repository, repository.store))
  return () => move(repository, world)
}

export async function removeRepositories(): Promise<void> {
  for (const { store } of repositories.values()) {
    // One at a time, this takes minutes on a disk that discards each freed block.
    store.sh('printf "%s\\0" src/*/* | xargs -0 -P 16 -n 10 rm -r')
    await store.dispose()
  }
}

/** Small files, a hundred to a folder, and a few to search for. */
function build(count: number): Repository {
  const files: Record<string, string> = {
    'src/package2/module250/text.ts': '// needle 1-ran\n',
    'src/package3/module370/2-ran.needle': '',
    'src/package1/module140/file1x-report.ts': '',
    'src/package4/module410/file2y-report.ts': '',
  }
  for (let i = 0; i < count; i++) {
    const folder = `src/package${Math.floor(i / 10_000)}/module${Math.floor(i / 100)}`
    files[`${folder}/file${i}.ts`] = `export const value${i} = ${i}\n`.repeat(20)
  }
  const store = new World()
  // An import makes one pack, as a clone has, and is much quicker than `git add`.
  const entries = Object.entries(files).map(([path, text]) => `M 644 inline ${path}\ndata ${text.length}\n${text}\n`)
  store.home({ import: `commit refs/heads/main\ncommitter T <t@example.com> 0 +0000\ndata 0\n${entries.join('')}` })
  store.sh('git fast-import --quiet < ~/import && git reset -q --hard')
  // Git would read again any file that is as new as its index, and a gc or a flush would disturb the samples.
  store.sh('sleep 1 && git status && git config gc.auto 0 && sync -f .')
  return { store, holder: store }
}

function move(repository: Repository, to: World): void {
  for (const name of ['src', '.git']) renameSync(repository.holder.path(name), to.path(name))
  repository.holder = to
}
