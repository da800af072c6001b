// Undo for one conversation: lists the recorded turns, shows what they changed, and takes them back.
import { resolve } from 'node:path'
import { codeOf, messageOf, UserError } from '../../base/errors.ts'
import { isInside } from '../../base/paths.ts'
import type { RestorePlan } from './plan.ts'
import { Recorder } from './recorder.ts'
import { uniqueName } from './store.ts'
import { readTurns, type Turn, type TurnRecord } from './turns.ts'

/** The whole project, unless that is a repository of the home folder, as people keep for their dotfiles. */
export function coveredFolder(places: { projectRoot: string; launchDir: string; home: string }): string {
  return isInside(places.projectRoot, places.home) ? places.launchDir : places.projectRoot
}

export class Checkpoints extends Recorder {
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
    const turn = { id: `undo-${uniqueName()}`, label: `Undo: ${plan.label}` }
    const paths = plan.changes.map(({ path }) => resolve(this.store.root, path))
    return this.asTurn(turn, paths, () => carryOut(this.store, plan)).catch((error) => this.explain(error))
  }

  private turnsFrom(turnId?: string): TurnRecord[] {
    const { conversationId } = this.options
    const turns = readTurns(this.store).filter((turn) => !conversationId || turn.conversationId === conversationId)
    const first = turnId === undefined ? 0 : turns.findIndex(({ id }) => id === turnId)
    return first === -1 ? [] : turns.slice(first)
  }

  private explain(error: unknown): never {
    throw codeOf(error) ? new UserError(`Undo cannot use ${this.store.dir}: ${messageOf(error)}`) : error
  }
}
