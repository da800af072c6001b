// Ties a conversation to its checkpoints. One that changes nothing never loads their code.
import { isOn } from '../base/env.ts'
import type { Access } from '../permissions/types.ts'
import type { Checkpoints } from '../store/checkpoints/checkpoints.ts'
import type { HasStopped } from '../store/checkpoints/waits.ts'
import type { Agent } from './agent/agent.ts'
import { warn } from './session/runtime.ts'

export function isUndoOn({ runtime }: Agent): boolean {
  const { settings, env } = runtime.setup
  return settings.fileCheckpointingEnabled !== false && !isOn(env, 'CLAUDE_CODE_DISABLE_FILE_CHECKPOINTING')
}

export function checkpointsOf({ runtime, conversation }: Agent): Promise<Checkpoints> {
  const { places } = runtime.setup
  conversation.checkpoints ??= import('../store/checkpoints/checkpoints.ts').then(
    ({ Checkpoints, coveredFolder }) =>
      new Checkpoints({
        root: runtime.worktree?.path ?? coveredFolder(places),
        home: places.home,
        reinsDir: places.reinsDir,
        env: runtime.childEnv,
        conversationId: conversation.id,
        warn: (text) => warn(runtime, text),
      }),
  )
  return conversation.checkpoints
}

/** A subagent's change counts towards the main agent's turn. */
export async function beforeChange(agent: Agent, access: Access): Promise<void> {
  if (!isUndoOn(agent)) return
  const { turn } = agent.runtime.main
  await (await checkpointsOf(agent)).beforeChange(turn, agent, access.kind === 'edit' ? access.path : undefined)
}

export async function afterChanges({ conversation }: Agent): Promise<void> {
  await (await conversation.checkpoints)?.endTurn()
}

/** Whether this is the main agent, with nothing running in the background. */
export function worksAlone({ parent, tasks }: Agent): boolean {
  return !parent && tasks.isQuiet
}

/** For a wait for the model or the user. Undo spares what others write during it. */
export function waiting<Result>(agent: Agent, pending: Promise<Result>): Promise<Result> {
  // A hook's agent thinks while other hooks may be writing.
  if (agent.isJudge) return pending
  const hasStopped: HasStopped = (worker, since) =>
    worksAlone(agent) || (worker === agent && !hasLeftRunning(agent, since))
  return agent.conversation.checkpoints?.then((checkpoints) => checkpoints.waitFor(pending, hasStopped)) ?? pending
}

/** A subagent accounts for its own work, and a server that an earlier turn started is no part of this one. */
function hasLeftRunning({ tasks }: Agent, since: number): boolean {
  const running = tasks.running()
  if (running.length === 0) return !tasks.isQuiet
  return running.some(({ type, startedAt }) => type !== 'local_agent' && startedAt >= since)
}
