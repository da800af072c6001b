import { resolve } from 'node:path'
import { UserError } from '../base/errors.ts'
import { createWorktree, fingerprint } from '../extensions/agents/worktree.ts'
import { type Agent, createAgent } from './agent.ts'
import { fire } from './hooks.ts'
import type { Runtime } from './runtime.ts'

export interface Isolation {
  path: string
  branch?: string
  removeIfUntouched(): Promise<boolean>
}

/** A folder of its own for an agent: a git worktree, unless a WorktreeCreate hook makes one. */
export async function isolate(agent: Agent, name: string): Promise<Isolation> {
  const { block, output } = await fire(agent, 'WorktreeCreate', { name })
  if (block !== undefined) throw new UserError(`A WorktreeCreate hook failed: ${block}`)
  if (typeof output.worktreePath === 'string') {
    const path = resolve(agent.workspace.root, output.worktreePath)
    // A hook's folder may be under any version control, so only its files can say whether it holds work.
    const untouched = await fingerprint(path)
    return {
      path,
      removeIfUntouched: async () => untouched === (await fingerprint(path)) && announceRemoval(agent, path),
    }
  }
  const made = await createWorktree(name, agent.runtime.setup.places, agent.runtime.childEnv)
  return {
    ...made,
    removeIfUntouched: async () => (await made.removeIfUntouched()) && announceRemoval(agent, made.path),
  }
}

/** For `--worktree`: the set-up stays that of the launch folder, and the work goes elsewhere. */
export async function moveToWorktree(runtime: Runtime, name: string | true): Promise<void> {
  const { main } = runtime
  runtime.worktree = await isolate(main, name === true ? main.conversation.id.slice(0, 8) : name)
  runtime.main = createAgent(main, runtime.worktree.path)
}

async function announceRemoval(agent: Agent, path: string): Promise<true> {
  await fire(agent, 'WorktreeRemove', { worktree_path: path })
  return true
}
