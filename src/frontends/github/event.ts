// The event that started the workflow, and whether it calls for a run.
import { readFileSync } from 'node:fs'
import type { Env } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import type { Inputs } from './inputs.ts'
import { visibleText } from './markdown.ts'

export interface Account {
  login: string
  type?: string
}

interface Subject {
  number: number
  title: string
  body: string | null
  user: Account
  labels?: { name: string }[]
  updated_at: string
  /** On an issue that is a pull request. */
  pull_request?: object
  head?: { sha: string }
}

interface Remark {
  id: number
  body: string | null
  updated_at?: string
  submitted_at?: string
  in_reply_to_id?: number
  path?: string
  line?: number | null
  diff_hunk?: string
}

/** The parts of webhook payloads that we read. A schedule's has none of them. */
interface Payload {
  action?: string
  sender?: Account
  repository?: { default_branch: string; private: boolean }
  issue?: Subject
  pull_request?: Subject
  comment?: Remark
  review?: Remark
  assignee?: Account | null
  label?: { name: string }
  workflow_run?: { actor?: Account; triggering_actor?: Account; head_repository?: { full_name: string } }
}

export interface GitHubEvent {
  name: string
  payload: Payload
  /** The issue or pull request, as it stood when the event fired. */
  subject?: Subject
  isPull: boolean
  /** The comment or review. */
  remark?: Remark
}

/** In `tag` mode the agent gets the thread, a progress comment and a branch; in `agent` mode, only the prompt. */
export interface Trigger {
  mode: 'tag' | 'agent'
  request: string
}

/** Opens each comment of ours. */
export const MARKER = '<!-- reins'

const PULL_EVENTS = ['pull_request', 'pull_request_target']
const REMARK_EVENTS = ['issue_comment', 'pull_request_review', 'pull_request_review_comment']
const AUTOMATION_EVENTS = ['workflow_dispatch', 'repository_dispatch', 'schedule', 'workflow_run']
const EVENTS = ['issues', ...PULL_EVENTS, ...REMARK_EVENTS, ...AUTOMATION_EVENTS]
const TRACKED_PULL_ACTIONS = ['opened', 'synchronize', 'ready_for_review', 'reopened', 'labeled']

export function readEvent(env: Env): GitHubEvent {
  const name = env.GITHUB_EVENT_NAME ?? ''
  if (!EVENTS.includes(name)) throw new UserError(`Reins does not run on "${name}". It runs on ${EVENTS.join(', ')}.`)
  const payload = readPayload(env.GITHUB_EVENT_PATH ?? '')
  const subject = payload.pull_request ?? payload.issue
  const isPull = Boolean(payload.pull_request ?? payload.issue?.pull_request)
  return { name, payload, subject, isPull, remark: payload.comment ?? payload.review }
}

function readPayload(path: string): Payload {
  try {
    return JSON.parse(readFileSync(path, 'utf8'))
  } catch (error) {
    throw new UserError(`The event in ${path} cannot be read: ${messageOf(error)}`)
  }
}

export function triggerOf(event: GitHubEvent, inputs: Inputs): Trigger | undefined {
  const { prompt, track_progress } = inputs
  // With a personal token, our own comments start workflows too.
  if (event.remark?.body?.startsWith(MARKER)) return undefined
  if (track_progress && !event.subject)
    throw new UserError(`track_progress needs an issue or a pull request, and ${event.name} has neither.`)
  if (prompt && !track_progress) return { mode: 'agent', request: prompt }
  if (
    PULL_EVENTS.includes(event.name) &&
    !(track_progress && TRACKED_PULL_ACTIONS.includes(event.payload.action ?? ''))
  )
    return undefined
  const request = prompt || requestIn(event, inputs)
  return request ? { mode: 'tag', request } : undefined
}

function requestIn({ name, payload, subject, remark }: GitHubEvent, inputs: Inputs): string | undefined {
  const { action, assignee, label } = payload
  if (!subject || action === 'deleted' || action === 'dismissed') return undefined
  if (remark) return addressed(visibleText(remark.body ?? ''), inputs.trigger_phrase)
  if (name !== 'issues' || action === 'opened')
    return addressed(visibleText(`${subject.title}\n\n${subject.body ?? ''}`), inputs.trigger_phrase)
  const isHandedOver =
    (action === 'assigned' && isSameName(assignee?.login, inputs.assignee_trigger.replace(/^@/, ''))) ||
    (action === 'labeled' && isSameName(label?.name, inputs.label_trigger))
  return isHandedOver ? 'This issue was handed to you. Resolve it.' : undefined
}

/** The text, if it holds the phrase. A slash command straight after an opening phrase stands alone, so that it expands. */
function addressed(text: string, phrase: string): string | undefined {
  const literal = phrase.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
  if (!new RegExp(`(?:^|\\s)${literal}(?:$|[\\s.,!?;:])`, 'i').test(text)) return undefined
  const command = new RegExp(`^${literal}\\s+(/.*)`, 'is').exec(text.trim())?.[1]
  return command ?? `The request:\n${text.trim()}`
}

/** GitHub ignores case in the names of accounts, repositories and labels. */
export function isSameName(a: string | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase()
}
