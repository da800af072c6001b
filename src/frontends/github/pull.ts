import { type Api, PAGE } from './api.ts'
import type { GitHubEvent } from './event.ts'

export interface Pull {
  number: number
  isOpen: boolean
  isFork: boolean
  baseBranch: string
  headRepository?: string
  headBranch: string
  headCommit: string
  commitCount: number
  files: { filename: string; status: string; additions: number; deletions: number; patch?: string }[]
  /** GitHub lists only the first 3,000. */
  fileCount: number
}

export async function fetchPull({ octokit, repository }: Api, event: GitHubEvent): Promise<Pull | undefined> {
  const { subject, isPull } = event
  if (!subject || !isPull) return undefined
  const address = { ...repository, pull_number: subject.number }
  const [{ data }, files] = await Promise.all([
    octokit.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', address),
    octokit.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/files', { ...address, ...PAGE }),
  ])
  return {
    number: subject.number,
    isOpen: data.state === 'open',
    isFork: data.head.repo?.full_name !== data.base.repo.full_name,
    baseBranch: data.base.ref,
    headRepository: data.head.repo?.full_name,
    headBranch: data.head.ref,
    // The event's own commit comes first, since nobody has asked for work on what was pushed after it.
    headCommit: subject.head?.sha ?? data.head.sha,
    commitCount: data.commits,
    files,
    fileCount: data.changed_files,
  }
}
