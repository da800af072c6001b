// What the project holds, for checking what its instructions say of it.
import { basename, join, resolve } from 'node:path'
import { git } from '../../../base/git.ts'
import { statOf } from '../../../setup/reading/files.ts'
import { childPart, memberParts, readJsonPart } from '../../../setup/reading/json-part.ts'
import type { Setup } from '../../../setup/types.ts'

const TIMEOUT_MS = 10_000

export class Repository {
  readonly #setup: Setup
  /** From the project's root. Empty outside git. */
  readonly #files: readonly string[]
  #scripts?: Set<string>

  private constructor(setup: Setup, files: readonly string[]) {
    this.#setup = setup
    this.#files = files
  }

  static async of(setup: Setup): Promise<Repository> {
    return new Repository(setup, await ask(setup, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']))
  }

  filesNamed(...names: string[]): string[] {
    const { projectRoot } = this.#setup.places
    return this.#files.filter((file) => names.includes(basename(file))).map((file) => join(projectRoot, file))
  }

  /** People name a file from wherever they are, so the end of any path counts too. */
  holds(path: string, folder: string): boolean {
    const { projectRoot, launchDir } = this.#setup.places
    if ([folder, launchDir, projectRoot].some((base) => statOf(resolve(base, path)))) return true
    const ending = `/${path.replace(/^(\.\.?\/)+|\/$/g, '')}/`
    return this.#files.some((file) => `/${file}/`.includes(ending) && statOf(join(projectRoot, file)))
  }

  /** Those that git ignores, and that may just not have been built yet. */
  async ignored(paths: readonly string[]): Promise<string[]> {
    const inside = paths.filter((path) => !path.includes('../'))
    return inside.length > 0 ? ask(this.#setup, ['check-ignore', '-z', '--stdin'], inside.join('\0')) : []
  }

  /** The script names in every package.json. `undefined` when the project has none. */
  packageScripts(): Set<string> | undefined {
    if (this.#scripts) return this.#scripts
    const files = new Set([join(this.#setup.places.launchDir, 'package.json'), ...this.filesNamed('package.json')])
    const manifests = [...files].flatMap((file) => readJsonPart(file, []) ?? [])
    const names = manifests.flatMap((manifest) => memberParts(childPart(manifest, 'scripts')).map(([name]) => name))
    this.#scripts = manifests.length > 0 ? new Set(names) : undefined
    return this.#scripts
  }
}

/** With the caller's environment: the project's `env` could name another `git`. */
async function ask({ places, options }: Setup, args: string[], input?: string): Promise<string[]> {
  if (!statOf(join(places.projectRoot, '.git'))) return []
  const { stdout } = await git(args, { cwd: places.projectRoot, env: options.env, input, timeoutMs: TIMEOUT_MS })
  return stdout.split('\0').filter(Boolean)
}
