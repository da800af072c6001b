// Saves files before the agent changes them, and records each turn that does.
import type { Env } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import { isInside, realPath } from '../../base/paths.ts'
import { clip } from '../../base/text.ts'
import { EarlySnapshot, type TimedSnapshot } from './early-snapshot.ts'
import { leftOutNotice } from './left-out.ts'
import { OpenTurn } from './open-turn.ts'
import { hasSnapshot, type Snapshot, trySnapshot } from './snapshot.ts'
import { Store } from './store.ts'
import { tidy } from './tidy.ts'
import type { Turn } from './turns.ts'
import { MAX_FILE_MIB } from './versions.ts'
import { type HasStopped, Waits } from './waits.ts'

export interface RecorderOptions {
  /** The folder that snapshots cover. */
  root: string
  home: string
  reinsDir: string
  env: Env
  /** Without one, the turns of every conversation in the folder are in view. */
  conversationId?: string
  warn(text: string): void
}

type TurnName = Pick<Turn, 'id' | 'label'>

const MAX_LABEL_CHARS = 200
const NO_ROOM = /no space left|out of diskspace|quota exceeded/i

export class Recorder {
  protected readonly store: Store
  private readonly early: EarlySnapshot
  private readonly waits = new Waits()
  private turn: OpenTurn | undefined
  private hasNewChanges = false
  /** Calls come from parallel subagents too, and must not overtake a snapshot. */
  private queue: Promise<unknown> = Promise.resolve()
  private readonly warned = new Set<string>()
  private mayCoverFolder = true
  private isWarm = false

  constructor(protected readonly options: RecorderOptions) {
    this.store = new Store(realPath(options.root), realPath(options.reinsDir), options.env)
    this.early = new EarlySnapshot(() => trySnapshot(this.store, this.waits.noteFile))
  }

  /** Starts a folder's first snapshot, the only slow one, so that a turn's own finds little to read. */
  warm(): void {
    if (!this.isWarm && !hasSnapshot(this.store) && this.needsFirstSnapshot()) {
      this.early.start()
      this.early.drop()
    }
    this.isWarm = true
  }

  /** A call that may change any file is about to be made. */
  expectCommand(): void {
    if (!this.needsFirstSnapshot()) return
    this.waits.beginIfIdle()
    this.early.start()
  }

  /** The user has time to save files before the next command, so the turn's first snapshot has to come later. */
  expectDelay(): void {
    if (!this.turn?.record.before) this.early.drop()
  }

  /** The agent has stopped changing files, perhaps for the last time in this turn. */
  expectEnd(): void {
    if (this.turn?.record.before && this.hasNewChanges) this.early.start()
    this.hasNewChanges = false
  }

  /** What a hook writes counts as the turn's work, so the turn's last snapshot has to follow it. */
  beforeHook(): void {
    this.waits.beforeHook()
    if (this.turn?.record.before) this.early.drop()
  }

  /** An agent waits for its model or for the user. */
  waitFor<Result>(pending: Promise<Result>, hasStopped: HasStopped): Promise<Result> {
    this.expectDelay()
    return this.waits.during(pending, hasStopped)
  }

  /** `worker` is the agent that makes the call. With a `path`, it changes that file alone. Never rejects. */
  async beforeChange(turn: TurnName, worker: object, path?: string): Promise<void> {
    const early = this.early.take()
    await this.guarded(async () => {
      if (this.turn?.record.id !== turn.id) await this.closeTurn()
      this.turn ??= this.openTurn(turn, this.waits)
      this.waits.beginIfIdle()
      if (path === undefined) return this.coverFolder(this.turn, early)
      if (this.turn.coverFiles([realPath(path)]).length === 0) return
      this.warnOnce(`Undo does not cover ${path}: it is not a readable file of at most ${MAX_FILE_MIB} MiB.`)
    })
    this.hasNewChanges = true
    this.waits.beforeChange(worker)
  }

  /** Never rejects. */
  async endTurn(): Promise<void> {
    const early = this.early.take()
    if (this.turn) await this.guarded(() => this.closeTurn(early))
    else this.waits.finish()
  }

  /** Records a job of our own, which changes these files, as a turn. */
  protected asTurn<Result>(turn: TurnName, paths: readonly string[], job: () => Promise<Result>): Promise<Result> {
    return this.inOrder(async () => {
      await this.closeTurn()
      this.turn = this.openTurn(turn, new Waits())
      try {
        this.turn.coverFiles(paths)
        return await job()
      } finally {
        await this.closeTurn()
      }
    })
  }

  private openTurn({ id, label }: TurnName, waits: Waits): OpenTurn {
    const { conversationId = '' } = this.options
    return new OpenTurn(this.store, waits, {
      id,
      label: clip(label, MAX_LABEL_CHARS).replace(/\s+/g, ' '),
      conversationId,
    })
  }

  private async closeTurn(early?: Promise<Snapshot | undefined>): Promise<void> {
    const { turn } = this
    if (!turn) return
    this.turn = undefined
    await turn.end(early)
    // This fails if another process is tidying too. The next turn tries again.
    await tidy(this.store).catch(() => {})
  }

  private async coverFolder(turn: OpenTurn, early: Promise<TimedSnapshot | undefined>): Promise<void> {
    if (!this.mayCoverFolder || turn.record.before) return
    try {
      if (this.holdsHome()) throw new Error('it holds your whole home folder')
      await this.early.idle()
      const leftOut = await turn.coverFolder(await early)
      const notice = leftOut.length > 0 && leftOutNotice(this.store, leftOut)
      if (notice) this.warnOnce(notice)
    } catch (error) {
      const cause = messageOf(error)
      // A full disk may be cleared, so it is worth another try. Other causes last, and a failure can take long.
      this.mayCoverFolder = NO_ROOM.test(cause)
      this.warnOnce(`Undo does not cover shell commands in ${this.store.root}: ${cause}`, 'folder')
    }
  }

  private needsFirstSnapshot(): boolean {
    return !this.turn?.record.before && this.mayCoverFolder && !this.holdsHome()
  }

  private holdsHome(): boolean {
    return isInside(this.store.root, realPath(this.options.home))
  }

  protected inOrder<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(job)
    this.queue = result.catch(() => {})
    return result
  }

  private guarded(job: () => Promise<void>): Promise<void> {
    return this.inOrder(job).catch((error) => {
      this.warnOnce(`A checkpoint failed, so undo may not cover this work: ${messageOf(error)}`, 'failure')
    })
  }

  private warnOnce(text: string, kind = text): void {
    if (!this.warned.has(kind)) this.options.warn(text)
    this.warned.add(kind)
  }
}
