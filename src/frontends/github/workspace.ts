// Readies the workspace for a session: no stored token, the right branch, and config that can be trusted.
import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { entriesOf } from '../../setup/reading/files.ts'
import type { Hook, SetupOptions } from '../../setup/types.ts'
import { restoreBaseConfig } from './base-config.ts'
import { type Branch, startBranch } from './branch.ts'
import { Checkout } from './checkout.ts'
import type { Job } from './job.ts'

export interface Prepared {
  /** In tag mode. */
  work?: { checkout: Checkout; branch: Branch }
  /** The files that hold the base branch's version, relative to the workspace. */
  restored: string[]
}

/** How far below the workspace we look for further checkouts, which `path:` of actions/checkout makes. */
const CHECKOUT_DEPTH = 3

/** Blocks every reload of the config, as a `git checkout` in the session could bring back the pull request's. */
export const KEEP_CONFIG: Hook = {
  event: 'ConfigChange',
  handler: { type: 'callback', callback: async () => ({ decision: 'block', reason: 'It is fixed for this job.' }) },
  origin: { scope: 'session', file: 'action.yml' },
}

export async function prepareWorkspace(
  job: Job,
  named: string[],
  options: () => Promise<SetupOptions>,
): Promise<Prepared> {
  const { workspace, env, api, inputs, event, trigger, pull } = job
  const remote = { url: `${api.url}.git`, token: inputs.github_token }
  const checkouts = repositoriesIn(workspace, CHECKOUT_DEPTH).map((root) => new Checkout(root, env, remote))
  for (const each of checkouts) await each.forgetCredentials()

  const checkout = checkouts.find(({ root }) => root === workspace)
  if (trigger.mode === 'tag' && !checkout)
    throw new UserError('The workspace holds no checkout. Put actions/checkout before this step.')
  const work =
    trigger.mode === 'tag' && checkout
      ? { checkout, branch: await startBranch(checkout, event, inputs, pull) }
      : undefined

  const { workflow_run: upstream, repository } = event.payload
  const trustedBranch = pull?.baseBranch ?? (upstream && repository?.default_branch)
  const restored: string[] = []
  if (!trustedBranch) return { work, restored }
  const sources = [env.GITHUB_REPOSITORY, pull?.headRepository, upstream?.head_repository?.full_name]
  const namedPaths = named.map((path) => resolve(workspace, path))
  for (const each of checkouts) {
    if (each !== checkout && !(await each.isCloneOf(sources))) continue
    restored.push(...(await restoreBaseConfig(each, await each.fetchBranch(trustedBranch), namedPaths, options)))
  }
  return { work, restored: restored.map((path) => relative(workspace, path)) }
}

function repositoriesIn(folder: string, depth: number): string[] {
  const below = (depth > 0 ? entriesOf(folder, []) : [])
    .filter((entry) => entry.isDirectory() && entry.name !== '.git' && entry.name !== 'node_modules')
    .flatMap(({ name }) => repositoriesIn(join(folder, name), depth - 1))
  return existsSync(join(folder, '.git')) ? [folder, ...below] : below
}
