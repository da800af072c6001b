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
  for (const { store } of repositories.values()) await store.dispose()
}

/** Small files, a hundred to a folder, and a few to search for. */
function build(count: number): Repository {
  const store = new World()
  for (let i = 0; i < count; i++) {
    const folder = `src/package${Math.floor(i / 10_000)}/module${Math.floor(i / 100)}`
    store.files({ [`${folder}/file${i}.ts`]: `export const value${i} = ${i}\n`.repeat(20) })
  }
  store.files({
    'src/package2/module250/text.ts': '// needle 1-ran\n',
    'src/package3/module370/2-ran.needle': '',
    'src/package1/module140/file1x-report.ts': '',
    'src/package4/module410/file2y-report.ts': '',
  })
  // The threshold sends the files straight into a pack, as in a clone. Background work would disturb the samples.
  store.sh('git config gc.auto 0 && git -c core.bigFileThreshold=1 add -A && git commit -qm start && sync -f .')
  return { store, holder: store }
}

function move(repository: Repository, to: World): void {
  for (const name of ['src', '.git']) renameSync(repository.holder.path(name), to.path(name))
  repository.holder = to
}
