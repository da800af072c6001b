// The branch that the agent works on, and how its work gets to GitHub.
import { relative } from 'node:path'
import { messageOf, UserError } from '../../base/errors.ts'
import { isInside } from '../../base/paths.ts'
import type { Checkout } from './checkout.ts'
import type { GitHubEvent } from './event.ts'
import type { Inputs } from './inputs.ts'
import { codeSpan } from './markdown.ts'
import type { Pull } from './pull.ts'

export interface Branch {
  /** The commit that the work starts from. */
  start: string
  /** The name for a new branch, and what a pull request from it would go into. */
  newName: string
  into: string
  /** The branch of the open pull request, where we may push to it. */
  pullBranch?: string
}

export interface Delivery {
  name: string
  /** For a new branch. */
  into?: string
  note?: string
}

const MAX_DEPTH = 250
const TITLE_WORDS = 5

export async function startBranch(
  checkout: Checkout,
  event: GitHubEvent,
  inputs: Inputs,
  pull: Pull | undefined,
): Promise<Branch> {
  const defaultBranch = event.payload.repository?.default_branch ?? ''
  const openPull = pull?.isOpen ? pull : undefined
  const base = openPull?.baseBranch ?? (inputs.base_branch || defaultBranch)
  if (openPull) await checkout.fetch(openPull.headCommit, Math.min(openPull.commitCount + 1, MAX_DEPTH))
  const start = openPull?.headCommit ?? (await checkout.fetchBranch(base))
  const newName = branchName(event, inputs, start)
  await checkout.git(['check-ref-format', '--branch', newName]).catch(() => {
    throw new UserError(`branch_prefix and branch_name_template give "${newName}", which git does not take as a name.`)
  })
  const ownHead = openPull?.isFork === false ? openPull.headBranch : undefined
  const pullBranch = ownHead === defaultBranch ? undefined : ownHead
  await checkout.switchTo(pullBranch ?? newName, start)
  // What earlier steps have left, such as a file of credentials, must not go out with a `git add -A`.
  await checkout.ignore(await checkout.untracked())
  return { start, newName, into: ownHead ?? base, pullBranch }
}

function branchName({ subject, isPull }: GitHubEvent, inputs: Inputs, commit: string): string {
  const entityType = isPull ? 'pr' : 'issue'
  const values: Record<string, string> = {
    prefix: inputs.branch_prefix,
    entityType,
    entityNumber: String(subject?.number),
    timestamp: new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-'),
    sha: commit.slice(0, 8),
    label: kebab(subject?.labels?.[0]?.name) || entityType,
    description: kebab(subject?.title) || entityType,
  }
  return inputs.branch_name_template.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => {
    if (Object.hasOwn(values, name)) return String(values[name])
    throw new UserError(`branch_name_template has ${whole}. Choose from: ${Object.keys(values).join(', ')}.`)
  })
}

function kebab(text = ''): string {
  return (text.toLowerCase().match(/[a-z\d]+/g) ?? []).slice(0, TITLE_WORDS).join('-')
}

/** The runner is thrown away, so all work is pushed. Only finished, committed work goes onto a pull request's branch. */
export async function deliver(
  checkout: Checkout,
  { start, newName, into, pullBranch }: Branch,
  work: { edited: readonly string[]; isFinished: boolean },
): Promise<Delivery | undefined> {
  const hadLeftovers = await commitLeftovers(checkout, work.edited)
  const head = await checkout.git(['rev-parse', 'HEAD'])
  if (head === start) return undefined
  let note: string | undefined
  if (pullBranch && work.isFinished && !hadLeftovers) {
    try {
      await checkout.push(head, pullBranch)
      return { name: pullBranch }
    } catch (error) {
      const cause = /\(([^()\n]+)\)$/m.exec(messageOf(error))?.[1] ?? 'push failed'
      note = `${codeSpan(pullBranch)} did not take the commits (${codeSpan(cause)}), so they are on a new branch.`
    }
  } else if (pullBranch) note = `The work was not finished and committed, so ${codeSpan(pullBranch)} is unchanged.`
  // A template without a timestamp may name a branch that an earlier run has made.
  const name = (await checkout.hasBranch(newName)) ? `${newName}-${head.slice(0, 8)}` : newName
  await checkout.push(head, name)
  return { name, into, note }
}

/** Only files that the agent edited or staged. Any other may be a by-product of a command. */
async function commitLeftovers(checkout: Checkout, edited: readonly string[]): Promise<boolean> {
  const own = new Set(
    edited.filter((path) => isInside(checkout.root, path)).map((path) => relative(checkout.root, path)),
  )
  const untracked = await checkout.untracked()
  const modified = await checkout.list(['ls-files', '--modified', '-z'])
  const paths = [...untracked, ...modified].filter((path) => own.has(path))
  if (paths.length > 0) await checkout.git(['add', '--', ...paths])
  if ((await checkout.list(['diff', '--cached', '--name-only', '-z'])).length === 0) return false
  await checkout.git(['commit', '--quiet', '--no-gpg-sign', '--message=Save work that was left uncommitted'])
  return true
}
