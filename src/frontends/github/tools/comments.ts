import { messageOf } from '../../../base/errors.ts'
import type { Api } from '../api.ts'
import type { ProgressComment } from '../comment.ts'
import { MARKER } from '../event.ts'
import { publishable } from '../markdown.ts'
import type { Pull } from '../pull.ts'
import type { Redact } from '../secrets.ts'
import { type ActionTool, actionTool } from './server.ts'

const body = { type: 'string', minLength: 1, description: 'Markdown' } as const
const line = { type: 'integer', minimum: 1 } as const

export function progressTool(comment: ProgressComment): ActionTool {
  return actionTool({
    name: 'update_claude_comment',
    description: 'Replace the text of your comment on this issue or pull request.',
    inputSchema: { type: 'object', properties: { body }, required: ['body'] },
    run: (input) => comment.update(input.body).then(() => 'The comment is updated.'),
  })
}

export function inlineCommentTool({ octokit, repository }: Api, pull: Pull, redact: Redact): ActionTool {
  return actionTool({
    name: 'create_inline_comment',
    description:
      "Comment on lines that the pull request's diff shows. It is published at once. " +
      'A code block marked "suggestion" offers its text in place of exactly those lines.',
    inputSchema: {
      type: 'object',
      properties: {
        path: { type: 'string', description: 'From the root of the repository' },
        body,
        line: { ...line, description: 'The line in the file, or the last of several' },
        startLine: { ...line, description: 'The first of several' },
        side: { enum: ['LEFT', 'RIGHT'], description: 'LEFT for removed lines' },
        commit_id: { type: 'string' },
        confirmed: { type: 'boolean', description: 'With false, nothing is published' },
      },
      required: ['path', 'body', 'line'],
    },
    async run({ path, body, line, startLine = line, side = 'RIGHT', commit_id = pull.headCommit, confirmed }) {
      if (confirmed === false) return 'Not published, as confirmed is false.'
      const range = startLine === line ? {} : { start_line: startLine, start_side: side }
      const comment = { path, line, side, commit_id, ...range, body: `${MARKER} -->\n${publishable(body, redact)}` }
      const { data } = await octokit
        .request('POST /repos/{owner}/{repo}/pulls/{pull_number}/comments', {
          ...repository,
          pull_number: pull.number,
          ...comment,
        })
        .catch((error) => {
          const hunks = pull.files.find(({ filename }) => filename === path)?.patch?.match(/^@@.*?@@/gm)
          throw new Error(`${messageOf(error)}\nThe diff of ${path} has these hunks: ${hunks?.join(', ') ?? 'none'}`)
        })
      return `Published: ${data.html_url}`
    },
  })
}
