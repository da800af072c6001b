// The one comment that shows a run's progress, and in the end its result.
import { type Api, PAGE } from './api.ts'
import { type GitHubEvent, MARKER } from './event.ts'
import { publishable } from './markdown.ts'
import type { Runner } from './runner.ts'

interface Report {
  heading: string
  /** Our own Markdown. */
  links: string[]
  notes: string[]
  answer: string
}

export class ProgressComment {
  private id?: Promise<number>
  /** What the model last put there. */
  private progress = ''
  private readonly marker: string
  private readonly jobLink: string
  /** Set when the request was made on a line of the diff, and so is answered there. */
  private readonly lineThread?: number

  constructor(
    private readonly api: Api,
    private readonly runner: Runner,
    private readonly number: number,
    { name, remark }: GitHubEvent,
    private readonly isSticky: boolean,
  ) {
    const { GITHUB_WORKFLOW, GITHUB_JOB, GITHUB_RUN_ID } = runner.env
    this.marker = `${MARKER}${isSticky ? ` ${encodeURIComponent(`${GITHUB_WORKFLOW}/${GITHUB_JOB}`)}` : ''} -->`
    this.jobLink = `[View job](${api.url}/actions/runs/${GITHUB_RUN_ID})`
    if (name === 'pull_request_review_comment') this.lineThread = remark?.in_reply_to_id ?? remark?.id
  }

  update(progress: string): Promise<void> {
    this.progress = progress
    return this.write(`**Reins is working…** · ${this.jobLink}`, progress)
  }

  /** Does nothing if there never was a comment. */
  async finish({ heading, links, notes, answer }: Report): Promise<void> {
    if (!this.id) return
    const text = answer.includes(this.progress.trim()) ? answer : `${this.progress}\n\n${answer}`
    await this.write([[heading, this.jobLink, ...links].join(' · '), ...notes].join('\n\n'), text)
  }

  /** The model's text comes last, where an open code fence can swallow nothing of ours. */
  private async write(head: string, text: string): Promise<void> {
    const { redact } = this.runner
    const body = `${this.marker}\n${redact(head)}\n\n${publishable(text, redact)}`.trimEnd()
    if (this.id) return this.edit(await this.id, body)
    this.id = this.open(body)
    await this.id.catch((error) => {
      this.id = undefined
      throw error
    })
  }

  private async open(body: string): Promise<number> {
    const { octokit, repository } = this.api
    if (this.lineThread) {
      const reply = { ...repository, pull_number: this.number, comment_id: this.lineThread, body }
      const route = 'POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies'
      return Number((await octokit.request(route, reply)).data.id)
    }
    const issue = { ...repository, issue_number: this.number }
    const comments = this.isSticky
      ? await octokit.paginate('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', { ...issue, ...PAGE })
      : []
    const earlier = comments.findLast((each) => each.user?.type === 'Bot' && each.body?.startsWith(this.marker))
    if (earlier) return this.edit(Number(earlier.id), body).then(() => Number(earlier.id))
    const created = await octokit.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', {
      ...issue,
      body,
    })
    return Number(created.data.id)
  }

  private async edit(comment_id: number, body: string): Promise<void> {
    const { octokit, repository } = this.api
    const kind = this.lineThread ? 'pulls' : 'issues'
    await octokit.request(`PATCH /repos/{owner}/{repo}/${kind}/comments/{comment_id}`, {
      ...repository,
      comment_id,
      body,
    })
  }
}
