import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { createWorktree, fingerprint } from '../../extensions/agents/worktree.ts'
import { mayRead } from '../../permissions/read-check.ts'
import { policyOf } from '../gate/policy.ts'
import { fire } from '../hooks/fire.ts'
import { type Runtime, warn } from '../session/runtime.ts'
import { type Agent, createAgent } from './agent.ts'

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
    if (!existsSync(path)) throw new UserError(`A WorktreeCreate hook printed ${path}, which does not exist.`)
    // A hook's folder may be under any version control, so only its files can say whether it holds work.
    const untouched = fingerprint(path)
    return {
      path,
      removeIfUntouched: async () =>
        existsSync(path) && untouched === fingerprint(path) && announceRemoval(agent, path),
    }
  }
  const { setup, childEnv } = agent.runtime
  const made = await createWorktree(name, setup.places, childEnv, (source, target) => mayCopy(agent, source, target))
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

/** A copy must not be a way round the rule that guards its original. */
function mayCopy(agent: Agent, source: string, target: string): boolean {
  const policy = policyOf(agent)
  if (mayRead(source, policy) || !mayRead(target, policy)) return true
  warn(agent.runtime, `${source} is not copied to the worktree: the Read rule that guards it would not guard the copy.`)
  return false
}

async function announceRemoval(agent: Agent, path: string): Promise<true> {
  await fire(agent, 'WorktreeRemove', { worktree_path: path })
  return true
}
