// Undo for one conversation: saves files before the agent changes them, and puts them back on request.
import { resolve } from 'node:path'
import type { Env } from '../../base/env.ts'
import { codeOf, messageOf, UserError } from '../../base/errors.ts'
import { isInside, realPath } from '../../base/paths.ts'
import { clip } from '../../base/text.ts'
import { EarlySnapshot, type TimedSnapshot } from './early-snapshot.ts'
import { leftOutNotice } from './left-out.ts'
import { OpenTurn } from './open-turn.ts'
import type { RestorePlan } from './plan.ts'
import { hasSnapshot, type Snapshot } from './snapshot.ts'
import { Store, uniqueName } from './store.ts'
import { tidy } from './tidy.ts'
import { readTurns, type Turn, type TurnRecord } from './turns.ts'
import { MAX_FILE_MIB } from './versions.ts'

export interface CheckpointsOptions {
  /** The folder that snapshots cover. */
  root: string
  home: string
  reinsDir: string
  env: Env
  /** Without one, the turns of every conversation in the folder are in view. */
  conversationId?: string
  warn(text: string): void
}

const MAX_LABEL_CHARS = 200
const NO_ROOM = /no space left|out of diskspace|quota exceeded/i

/** The whole project, unless that is a repository of the home folder, as people keep for their dotfiles. */
export function coveredFolder(places: { projectRoot: string; launchDir: string; home: string }): string {
  return isInside(places.projectRoot, places.home) ? places.launchDir : places.projectRoot
}

export class Checkpoints {
  private readonly store: Store
  private readonly early: EarlySnapshot
  private turn: OpenTurn | undefined
  private hasNewChanges = false
  /** Calls come from parallel subagents too, and must not overtake a snapshot. */
  private queue: Promise<unknown> = Promise.resolve()
  private readonly warned = new Set<string>()
  private mayCoverFolder = true

  constructor(private readonly options: CheckpointsOptions) {
    this.store = new Store(realPath(options.root), realPath(options.reinsDir), options.env)
    this.early = new EarlySnapshot(this.store)
  }

  /** Starts a folder's first snapshot, the only slow one, so that a turn's own finds little to read. */
  warm(): void {
    if (hasSnapshot(this.store)) return
    this.expectCommand()
    this.early.drop()
  }

  /** A call that may change any file is about to be made. */
  expectCommand(): void {
    if (!this.turn?.record.before && this.mayCoverFolder && !this.holdsHome()) this.early.start()
  }

  /** The agent has stopped changing files, perhaps for the last time in this turn. */
  expectEnd(): void {
    if (this.turn?.record.before && this.hasNewChanges) this.early.start()
    this.hasNewChanges = false
  }

  /** What a hook writes counts as the turn's work, so the turn's last snapshot has to follow it. */
  beforeHook(): void {
    if (this.turn?.record.before) this.early.drop()
  }

  /** The user may save files while the agent waits, so the turn's first snapshot has to follow the wait. */
  beforeWait(): void {
    if (!this.turn?.record.before) this.early.drop()
  }

  /** With a `path`, the call changes that file alone. Never rejects: a failure is a warning. */
  beforeChange(turnId: string, label: string, path?: string): Promise<void> {
    const early = this.early.take()
    this.hasNewChanges = true
    return this.guarded(async () => {
      if (this.turn?.record.id !== turnId) await this.closeTurn()
      this.turn ??= this.openTurn(turnId, label)
      this.turn.noteWork()
      if (path === undefined) return this.coverFolder(this.turn, early)
      if (this.turn.coverFiles([realPath(path)]).length === 0) return
      this.warnOnce(`Undo does not cover ${path}: it is not a readable file of at most ${MAX_FILE_MIB} MiB.`)
    })
  }

  /** Nothing of the agent's has run since that time. */
  waitedSince(from: number): void {
    // `Date.now()` rounds down, and files' times do not.
    this.turn?.noteWait([from + 1, Date.now() + 1])
  }

  /** Never rejects. */
  endTurn(): Promise<void> {
    const early = this.early.take()
    return this.turn ? this.guarded(() => this.closeTurn(early)) : Promise.resolve()
  }

  /** The turns that changed something, oldest first. */
  async list(): Promise<Turn[]> {
    return this.turnsFrom().map(({ id, label, conversationId, startedAt }) => ({
      id,
      label,
      conversationId,
      startedAt,
    }))
  }

  /** What was changed from that turn on, as a unified diff. */
  async diff(turnId?: string): Promise<string> {
    const { diffOf } = await import('./diff.ts')
    return this.inOrder(() => diffOf(this.store, this.turnsFrom(turnId)))
  }

  /** What undoing that turn and all later ones would do. */
  async planRestore(turnId: string): Promise<RestorePlan> {
    const { planUndo } = await import('./plan.ts')
    return this.inOrder(() => planUndo(this.store, this.turnsFrom(turnId))).catch((error) => this.explain(error))
  }

  /** Is a turn itself, so it can be undone. Returns what was done. */
  async restore(plan: RestorePlan): Promise<RestorePlan> {
    const { carryOut } = await import('./restore.ts')
    return this.inOrder(async () => {
      await this.closeTurn()
      this.turn = this.openTurn(`undo-${uniqueName()}`, `Undo: ${plan.label}`)
      try {
        this.turn.coverFiles(plan.changes.map(({ path }) => resolve(this.store.root, path)))
        return await carryOut(this.store, plan)
      } finally {
        await this.closeTurn()
      }
    }).catch((error) => this.explain(error))
  }

  private explain(error: unknown): never {
    throw codeOf(error) ? new UserError(`Undo cannot use ${this.store.dir}: ${messageOf(error)}`) : error
  }

  private openTurn(id: string, label: string): OpenTurn {
    const { conversationId = '' } = this.options
    return new OpenTurn(this.store, { id, label: clip(label, MAX_LABEL_CHARS).replace(/\s+/g, ' '), conversationId })
  }

  private async closeTurn(early?: Promise<Snapshot | undefined>): Promise<void> {
    const { turn } = this
    if (!turn) return
    this.turn = undefined
    await turn.end(early)
    // Another process may be tidying, and there is always a next time.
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
      // Room may be made at any time. Other causes last, and can be slow to find again.
      this.mayCoverFolder = NO_ROOM.test(cause)
      this.warnOnce(`Undo does not cover shell commands in ${this.store.root}: ${cause}`, 'folder')
    }
  }

  private holdsHome(): boolean {
    return isInside(this.store.root, realPath(this.options.home))
  }

  private turnsFrom(turnId?: string): TurnRecord[] {
    const { conversationId } = this.options
    const turns = readTurns(this.store).filter((turn) => !conversationId || turn.conversationId === conversationId)
    const first = turnId === undefined ? 0 : turns.findIndex(({ id }) => id === turnId)
    return first === -1 ? [] : turns.slice(first)
  }

  private inOrder<Result>(job: () => Promise<Result>): Promise<Result> {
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
