// GitHub's REST API, with paging, rate limits and retries.
import { Octokit } from '@octokit/core'
import { paginateRest } from '@octokit/plugin-paginate-rest'
import { retry } from '@octokit/plugin-retry'
import { throttling } from '@octokit/plugin-throttling'
import { messageOf, UserError } from '../../base/errors.ts'
import { VERSION } from '../../base/version.ts'
import type { Runner } from './runner.ts'

const Client = Octokit.plugin(paginateRest, retry, throttling)

export interface Api {
  octokit: InstanceType<typeof Client>
  repository: { owner: string; repo: string }
  /** Of the repository's page. */
  url: string
}

export const PAGE = { per_page: 100 }
const MAX_WAITS = 3
const MAX_WAIT_SECONDS = 15 * 60

export function connect(token: string, runner: Runner): Api {
  const { GITHUB_REPOSITORY = '', GITHUB_API_URL, GITHUB_SERVER_URL } = runner.env
  const [owner, repo] = GITHUB_REPOSITORY.split('/')
  if (!owner || !repo || !GITHUB_API_URL || !GITHUB_SERVER_URL)
    throw new UserError('GITHUB_REPOSITORY, GITHUB_API_URL and GITHUB_SERVER_URL must be set, as they are on a runner.')
  if (!token) throw new UserError('The input github_token is empty.')

  const onLimit = (seconds: number, _request: unknown, _client: unknown, waits: number): boolean => {
    const willWait = waits < MAX_WAITS && seconds <= MAX_WAIT_SECONDS
    runner.log(`GitHub's rate limit lifts in ${seconds} s. ${willWait ? 'Waiting.' : 'Giving up.'}`)
    return willWait
  }
  const octokit = new Client({
    auth: token,
    baseUrl: GITHUB_API_URL,
    userAgent: `reins/${VERSION}`,
    throttle: { onRateLimit: onLimit, onSecondaryRateLimit: onLimit },
    retry: { doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
  })
  // A POST that ends in a server error may have been carried out, and a second would post the comment twice.
  octokit.hook.before('request', (options) => {
    if (options.method === 'POST') options.request = { ...options.request, retries: 0 }
  })
  octokit.hook.error('request', (error, { method, url }) => {
    throw new UserError(`${method} ${url.replace(GITHUB_API_URL, '')} failed on GitHub: ${messageOf(error)}`)
  })
  return { octokit, repository: { owner, repo }, url: `${GITHUB_SERVER_URL}/${owner}/${repo}` }
}
