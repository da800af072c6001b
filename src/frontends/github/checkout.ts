// The repository in the workspace. The token is used only before and after the session, and is never stored.
import { appendFileSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { git } from '../../base/git.ts'
import { isSameName } from './event.ts'
import { basicCredentials } from './secrets.ts'

export class Checkout {
  constructor(
    readonly root: string,
    private readonly env: Env,
    private readonly remote: { url: string; token: string },
  ) {}

  /** Resolves to the output. Paths are taken literally. */
  async git(args: readonly string[], { env, input }: { env?: Env; input?: string } = {}): Promise<string> {
    const options = { cwd: this.root, env: { ...this.env, GIT_LITERAL_PATHSPECS: '1', ...env }, input }
    const { code, stdout, stderr, truncated } = await git(args, options)
    if (code !== 0 || truncated) throw new UserError(`git ${args[0]} failed: ${stderr.trim() || 'too much output'}`)
    return stdout.replace(/\n$/, '')
  }

  /** For a command that was given `-z`. */
  async list(args: readonly string[]): Promise<string[]> {
    return (await this.git(args)).split('\0').filter(Boolean)
  }

  private async gitPath(name: string): Promise<string> {
    return resolve(this.root, await this.git(['rev-parse', '--git-path', name]))
  }

  untracked(): Promise<string[]> {
    return this.list(['ls-files', '--others', '--exclude-standard', '-z'])
  }

  /** Keeps untracked files out of `git add`. */
  async ignore(paths: readonly string[]): Promise<void> {
    const file = await this.gitPath('info/exclude')
    mkdirSync(dirname(file), { recursive: true })
    appendFileSync(
      file,
      paths.map((path) => `\n/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}\n`).join(''),
    )
  }

  async isCloneOf(repositories: readonly (string | undefined)[]): Promise<boolean> {
    const url = await this.git(['config', '--default=', 'remote.origin.url'])
    return repositories.some((name) => name && isSameName(/[\w.-]+\/[\w.-]+?(?=(?:\.git)?$)/.exec(url)?.[0], name))
  }

  /** Removes the token that actions/checkout leaves in git's config or in a file that it includes, also in submodules. */
  async forgetCredentials(): Promise<void> {
    const folders = await this.list(['submodule', '--quiet', 'foreach', '--recursive', 'printf "%s\\0" "$PWD"']).catch(
      () => [],
    )
    for (const folder of [this.root, ...folders]) {
      const fields = await this.list(['-C', folder, 'config', '--local', '--includes', '--show-origin', '--list', '-z'])
      for (let index = 0; index < fields.length; index += 2) {
        const file = resolve(folder, String(fields[index]).replace(/^file:/, ''))
        const [key = '', value = ''] = String(fields[index + 1]).split('\n')
        if (/^http\..*extraheader$/.test(key)) await this.git(['config', '--file', file, '--replace-all', key, ''])
        else if (/^remote\..*url$/.test(key) && /^https?:\/\/[^/]*@/.test(value))
          await this.git(['config', '--file', file, '--replace-all', key, value.replace(/\/\/[^/]*@/, '//')])
      }
    }
  }

  /** A shallow checkout stays shallow, and a full one full. */
  async fetch(source: string, depth: number): Promise<void> {
    const limit = existsSync(await this.gitPath('shallow')) ? [`--depth=${depth}`] : []
    const args = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...limit, '--', this.remote.url, source]
    await this.git(args, { env: this.credentials() })
  }

  /** Resolves to the branch's commit, which `origin/<branch>` then names too. */
  async fetchBranch(branch: string): Promise<string> {
    await this.fetch(`+refs/heads/${branch}:refs/remotes/origin/${branch}`, 1)
    return this.git(['rev-parse', `refs/remotes/origin/${branch}`])
  }

  async switchTo(branch: string, commit: string): Promise<void> {
    // A partial clone fetches files as it checks them out.
    await this.git(['switch', '--quiet', '--no-track', `--force-create=${branch}`, commit], { env: this.credentials() })
  }

  async restore(commit: string, paths: readonly string[]): Promise<void> {
    const args = ['restore', `--source=${commit}`, '--pathspec-from-file=-', '--pathspec-file-nul']
    await this.git(args, { env: this.credentials(), input: paths.join('\0') })
  }

  async hasBranch(branch: string): Promise<boolean> {
    return (await this.isolated(['ls-remote', '--', this.remote.url, `refs/heads/${branch}`])) !== ''
  }

  async push(commit: string, branch: string): Promise<void> {
    await this.isolated(['push', '--quiet', '--', this.remote.url, `${commit}:refs/heads/${branch}`])
  }

  /** Runs in an empty repository that shares our objects, so that no config the agent could write sees the token. */
  private async isolated(args: readonly string[]): Promise<string> {
    const [objects, shallow] = [await this.gitPath('objects'), await this.gitPath('shallow')]
    const folder = mkdtempSync(join(tmpdir(), 'reins-push-'))
    const env = { GIT_DIR: folder, GIT_CONFIG_GLOBAL: '/dev/null' }
    try {
      await this.git(['init', '--quiet', '--bare', '--template='], { env })
      if (existsSync(shallow)) copyFileSync(shallow, join(folder, 'shallow'))
      return await this.git(args, { env: { ...env, ...this.credentials(), GIT_OBJECT_DIRECTORY: objects } })
    } finally {
      rmSync(folder, { recursive: true, force: true })
    }
  }

  private credentials(): Env {
    return {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `http.${this.remote.url}.extraheader`,
      GIT_CONFIG_VALUE_0: `Authorization: Basic ${basicCredentials(this.remote.token)}`,
    }
  }
}
