// The issue or pull request as the model reads it: as it stood when the request was made.
import { headAndTail } from '../../base/text.ts'
import { type Api, PAGE } from './api.ts'
import { type GitHubEvent, isSameName } from './event.ts'
import { type Inputs, listOf } from './inputs.ts'
import { visibleText } from './markdown.ts'
import type { Pull } from './pull.ts'

interface Post {
  user: { login: string } | null
  body?: string | null
  author_association?: string
  created_at?: string
  updated_at?: string
  submitted_at?: string
  path?: string
  line?: number
  state?: string
}

const MAX_POST_CHARS = 20_000
const MAX_POSTS_CHARS = 120_000
const MAX_FILES_CHARS = 20_000
const OUR_TAGS = /<(?=\/?(?:issue|pull_request|comment|changed_files|request_is_about|system-reminder)\b)/gi

export async function describeThread(api: Api, event: GitHubEvent, inputs: Inputs, pull?: Pull): Promise<string> {
  const { subject, remark } = event
  if (!subject) return ''
  const requestedAt = Date.parse(remark?.updated_at ?? remark?.submitted_at ?? subject.updated_at)
  const posts = (await fetchPosts(api, subject.number, pull !== undefined))
    .filter((post) => post.body && Date.parse(post.updated_at ?? post.submitted_at ?? '') <= requestedAt)
    .filter(({ user }) => isHeard(user?.login ?? 'ghost', inputs))
    .sort((a, b) => Date.parse(writtenAt(a)) - Date.parse(writtenAt(b)))
  const opening = visibleText(`${subject.title}\n\n${subject.body ?? ''}`)
  return [
    section(pull ? 'pull_request' : 'issue', opening, { number: subject.number, author: subject.user.login }),
    headAndTail(posts.map(describePost).join('\n'), MAX_POSTS_CHARS),
    pull && describeFiles(pull),
    remark?.diff_hunk && section('request_is_about', remark.diff_hunk, { path: remark.path, line: remark.line }),
  ]
    .filter(Boolean)
    .join('\n')
}

async function fetchPosts({ octokit, repository }: Api, number: number, isPull: boolean): Promise<Post[]> {
  const issue = { ...repository, ...PAGE, issue_number: number }
  const pull = { ...repository, ...PAGE, pull_number: number }
  const lists: Post[][] = await Promise.all([
    octokit.paginate('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', issue),
    isPull ? octokit.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews', pull) : [],
    isPull ? octokit.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/comments', pull) : [],
  ])
  return lists.flat()
}

function isHeard(login: string, { include_comments_by_actor, exclude_comments_by_actor }: Inputs): boolean {
  const isIn = (list: string): boolean =>
    listOf(list).some((entry) => (entry === '*[bot]' ? login.endsWith('[bot]') : isSameName(entry, login)))
  return !isIn(exclude_comments_by_actor) && (!include_comments_by_actor || isIn(include_comments_by_actor))
}

function writtenAt({ created_at, submitted_at }: Post): string {
  return created_at ?? submitted_at ?? ''
}

function describePost(post: Post): string {
  const { user, body, author_association: role, path, line, state } = post
  const details = { author: user?.login, role, at: writtenAt(post), state, path, line }
  return section('comment', headAndTail(visibleText(body ?? ''), MAX_POST_CHARS), details)
}

function describeFiles({ files, fileCount, baseBranch, headBranch }: Pull): string {
  const lines = files.map(
    ({ status, filename, additions, deletions }) => `${status} ${filename} +${additions} -${deletions}`,
  )
  const details = { count: fileCount, from: headBranch, into: baseBranch }
  return section('changed_files', headAndTail(lines.join('\n'), MAX_FILES_CHARS), details)
}

/** Our tags are escaped in the text, so that it cannot close its section and pass for someone else's words. */
function section(tag: string, text: string, details: Record<string, unknown>): string {
  const attributes = Object.entries(details).map(([name, value]) => (value ? ` ${name}=${JSON.stringify(value)}` : ''))
  const body = `${attributes.join('')}>\n${text.trim()}`
  return `<${tag}${body.replace(OUR_TAGS, '&lt;')}\n</${tag}>`
}
