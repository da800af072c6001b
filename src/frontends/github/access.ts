// Who may start a run.
import { UserError } from '../../base/errors.ts'
import type { Api } from './api.ts'
import { type Account, type GitHubEvent, isSameName } from './event.ts'
import { type Inputs, listOf } from './inputs.ts'

/** GitHub itself lets only those with write access start these. */
const GUARDED_EVENTS = ['workflow_dispatch', 'repository_dispatch']

/** Throws unless everyone behind the event is a person with write access, or a bot that the workflow names. */
export async function checkAccess(api: Api, { name, payload }: GitHubEvent, inputs: Inputs): Promise<void> {
  if (name === 'schedule') return
  const { sender, workflow_run: upstream, repository } = payload
  if (!sender) throw new UserError('The event does not say who sent it.')
  const accounts = [sender, upstream?.actor, upstream?.triggering_actor].filter((each) => each !== undefined)
  for (const account of new Map(accounts.map((each) => [each.login, each])).values()) {
    if (account.type !== 'User') checkBot(account, listOf(inputs.allowed_bots), repository?.private === true)
    else if (!GUARDED_EVENTS.includes(name)) await checkWriter(api, account.login)
  }
}

/** Any app can comment in a public repository, so there `*` admits none. */
function checkBot({ login }: Account, allowed: readonly string[], isPrivate: boolean): void {
  const bare = (name: string): string => name.replace(/\[bot\]$/i, '')
  if (allowed.some((entry) => (entry === '*' ? isPrivate : isSameName(bare(entry), bare(login))))) return
  throw new UserError(`${login} is not a person, so it cannot start Reins unless allowed_bots names it.`)
}

async function checkWriter({ octokit, repository }: Api, username: string): Promise<void> {
  const { data } = await octokit.request('GET /repos/{owner}/{repo}/collaborators/{username}/permission', {
    ...repository,
    username,
  })
  if (data.permission !== 'admin' && data.permission !== 'write')
    throw new UserError(`${username} has no write access to this repository, so cannot start Reins.`)
}
