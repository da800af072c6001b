// Which of the action's tools a run gets. Workflows name them in `--allowedTools`, so the names are a contract.
import type { SessionOptions } from '../../../engine/events.ts'
import { parseToolPatterns } from '../../../setup/rules/grammar.ts'
import type { Job } from '../job.ts'
import { ciTools } from './ci.ts'
import { inlineCommentTool, progressTool } from './comments.ts'
import { diffTool } from './diff.ts'
import { type ActionTool, actionServer } from './server.ts'

const COMMIT_COMMANDS = ['Bash(git add *)', 'Bash(git commit *)', 'Bash(git rm *)']

export function withActionTools(options: SessionOptions, { api, runner, trigger, pull, comment }: Job): SessionOptions {
  const { allowedTools = [], hostServers = [] } = options
  const isTagged = trigger.mode === 'tag'
  const named = parseToolPatterns(allowedTools).map(({ tool }) => tool.split('__')[1])
  const offered: Record<string, ActionTool[] | false | undefined> = {
    github_comment: comment && (isTagged || named.includes('github_comment')) && [progressTool(comment)],
    github_inline_comment: pull &&
      named.includes('github_inline_comment') && [inlineCommentTool(api, pull, runner.redact)],
    github_ci: pull && (isTagged || named.includes('github_ci')) && ciTools(api, pull),
    github_pull_request: pull && [diffTool(pull)],
  }
  const servers = Object.entries(offered).flatMap(([name, tools]) =>
    tools ? actionServer(name, tools, runner.redact) : [],
  )
  const granted = isTagged ? ['mcp__github_comment', 'mcp__github_ci', ...COMMIT_COMMANDS] : []
  return {
    ...options,
    hostServers: [...hostServers, ...servers],
    allowedTools: [...allowedTools, 'mcp__github_pull_request', ...granted],
  }
}
