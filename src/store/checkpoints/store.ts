// The git repository that holds one folder's checkpoints. It is ours alone, and git is given no other
// configuration, so no filter, hook or monitor that the user's repository names can run.
import { createHash } from 'node:crypto'
import { existsSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { git } from '../../base/git.ts'
import { isInside } from '../../base/paths.ts'
import { makeFolder } from '../make-folder.ts'
import { replaceFile } from '../replace-file.ts'

export interface GitOptions {
  input?: string
  /** A private index to work on. */
  index?: string
  workTree?: string
  /** Whether exit code 1 is an answer. */
  mayFindNothing?: boolean
}

export const MIB = 1024 * 1024
/** Each format has a folder of its own, so that versions of Reins never misread each other's stores. */
const FORMAT = 'v1'
const TIMEOUT_MS = 120_000
const MAX_OUTPUT_BYTES = 256 * MIB
/** These count as ignored everywhere, and a package manager or compiler brings them back. */
export const REPLACEABLE_FOLDERS = ['node_modules', '.venv', '__pycache__']
const SKELETON = {
  config:
    '[core]\nrepositoryformatversion = 0\ncompression = 1\nprotectNTFS = false\nquotePath = false\n' +
    '[gc]\nauto = 0\ncruftPacks = true\npackRefs = false\n[pack]\nwindow = 0\n',
  // This outranks every .gitattributes, so bytes go in and come out unchanged.
  'info/attributes': '* -text -filter -ident -working-tree-encoding !eol !diff\n',
  'info/exclude': [...REPLACEABLE_FOLDERS, '**/.claude/worktrees'].map((name) => `${name}/\n`).join(''),
  // Last, because it marks the store as complete.
  HEAD: 'ref: refs/heads/unused\n',
}

export class Store {
  readonly dir: string

  constructor(
    readonly root: string,
    readonly reinsDir: string,
    private readonly env: Env,
  ) {
    this.dir = join(reinsDir, 'checkpoints', FORMAT, createHash('sha1').update(root).digest('hex').slice(0, 20))
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts)
  }

  /** A path as snapshots name it. One outside the folder stays absolute. */
  nameOf(path: string): string {
    return isInside(this.root, path) ? path.slice(join(this.root, '/').length) : path
  }

  create(): void {
    if (existsSync(this.path('HEAD'))) return
    for (const folder of ['objects/pack', 'refs', 'turns', 'drafts']) makeFolder(this.path(folder), 0o700)
    for (const [name, text] of Object.entries(SKELETON)) replaceFile(this.path(name), Buffer.from(text))
  }

  /** Lends a path that no other process uses, for a file or a folder. */
  async withDraft<Result>(use: (path: string) => Promise<Result>): Promise<Result> {
    const path = this.path('drafts', uniqueName())
    try {
      return await use(path)
    } finally {
      rmSync(path, { recursive: true, force: true })
    }
  }

  async git(args: readonly string[], options: GitOptions = {}): Promise<string> {
    const { input, index, workTree = this.root, mayFindNothing } = options
    const env = {
      PATH: this.env.PATH,
      GIT_DIR: this.dir,
      GIT_WORK_TREE: workTree,
      GIT_INDEX_FILE: index,
      GIT_CONFIG_NOSYSTEM: '1',
      // Without this, glibc gives zlib's buffers back after each file, which takes longer than the compressing.
      MALLOC_TOP_PAD_: String(4 * MIB),
    }
    const limits = { timeoutMs: TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES }
    const { ending, code, stdout, stderr, truncated } = await git(args, { cwd: workTree, env, input, ...limits })
    if (ending === 'unstartable') throw new UserError(`git cannot start (${stderr}). Is it installed?`)
    if (code > (mayFindNothing ? 1 : 0) || truncated) throw new UserError(`git failed: ${stderr.trim() || ending}`)
    return stdout
  }

  /** Writes git's loose format directly, which spares every edit a process. */
  saveBlob(bytes: Buffer): string {
    const id = blobId(bytes)
    const path = this.path('objects', id.slice(0, 2), id.slice(2))
    // Git prunes old objects that nothing names, and no turn may name this one yet.
    if (existsSync(path)) utimesSync(path, new Date(), new Date())
    else replaceFile(path, looseObject(bytes))
    return id
  }

  /** Sets entries of an index. One without a blob is removed. */
  async setEntries(index: string, entries: readonly { name: string; id?: string; mode?: number }[]): Promise<void> {
    const lines = entries.map(({ name, id, mode = 0o100644 }) =>
      id ? `${mode.toString(8)} ${id}\t${name}` : `0 ${'0'.repeat(40)}\t${name}`,
    )
    if (lines.length > 0) await this.git(['update-index', '-z', '--index-info'], { index, input: zeroEnded(lines) })
  }
}

export function blobId(bytes: Buffer): string {
  return createHash('sha1').update(blobHeader(bytes)).update(bytes).digest('hex')
}

/** A large file is stored as it is: compressing it would take several times as long as the edit. */
function looseObject(bytes: Buffer): Buffer {
  const options = bytes.length > MIB ? { level: 0, chunkSize: bytes.length + MIB } : { level: 1 }
  return deflateSync(Buffer.concat([blobHeader(bytes), bytes]), options)
}

function blobHeader(bytes: Buffer): Buffer {
  return Buffer.from(`blob ${bytes.length}\0`)
}

/** Names sort by when they were made. */
export function uniqueName(): string {
  return `${Date.now()}-${Math.random().toString(36).slice(2, 10)}`
}

export function zeroEnded(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join('')
}

export function itemsOf(zeroEndedText: string): string[] {
  return zeroEndedText.split('\0').slice(0, -1)
}
