// Ties a conversation to its checkpoints. One that changes nothing never loads their code.
import { isOn } from '../base/env.ts'
import type { Access } from '../permissions/types.ts'
import type { Checkpoints } from '../store/checkpoints/checkpoints.ts'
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
  const { id, label } = agent.runtime.main.turn
  await (await checkpointsOf(agent)).beforeChange(id, label, access.kind === 'edit' ? access.path : undefined)
}

export async function afterChanges({ conversation }: Agent): Promise<void> {
  await (await conversation.checkpoints)?.endTurn()
}

/** While the main agent waits and nothing of its own runs, files change only by another's hand. */
export function worksAlone({ parent, tasks }: Agent): boolean {
  return !parent && tasks.isQuiet
}

/** Notes the time of the wait, so that undo spares what others write during it. */
export async function waiting<Result>(agent: Agent, pending: Promise<Result>): Promise<Result> {
  const from = Date.now()
  const checkpoints = worksAlone(agent) ? await agent.conversation.checkpoints : undefined
  checkpoints?.beforeWait()
  const result = await pending
  checkpoints?.waitedSince(from)
  return result
}
