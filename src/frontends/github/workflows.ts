// The two workflows that `reins github install` writes.
interface WorkflowChoices {
  /** `owner/repo@ref` */
  action: string
  trigger: string
  model?: string
  /** The secret, and the variable, that holds the provider's key. */
  keyVariable?: string
}

export function workflowFiles(choices: WorkflowChoices): Record<string, string> {
  return {
    '.github/workflows/reins.yml': mentionWorkflow(choices),
    '.github/workflows/reins-review.yml': reviewWorkflow(choices),
  }
}

function mentionWorkflow(choices: WorkflowChoices): string {
  const { trigger, model } = choices
  return `name: Reins

on:
  issues:
    types: [opened]
  issue_comment:
    types: [created]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created]

jobs:
  answer:
    # This only saves starting a runner. The action checks the phrase, and that its author has write access.
    if: >-
      github.event.sender.type == 'User' && (
        contains(github.event.comment.body, '${trigger}') ||
        contains(github.event.review.body, '${trigger}') ||
        (github.event_name == 'issues' &&
          (contains(github.event.issue.title, '${trigger}') || contains(github.event.issue.body, '${trigger}')))
      )
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      issues: write
      pull-requests: write
      actions: read
    steps:
${steps(choices)}
          trigger_phrase: '${trigger}'
          # To let it run your tests, add: --allowedTools "Bash(npm test)"
          claude_args: --max-turns 60${model ? ` --model ${model}` : ''}
`
}

function reviewWorkflow(choices: WorkflowChoices): string {
  const { model } = choices
  return `name: Reins review

on:
  pull_request:
    types: [opened, ready_for_review]

jobs:
  review:
    # A pull request from a fork gets no secrets. Mention Reins in it to have it reviewed.
    if: >-
      !github.event.pull_request.draft &&
      github.event.sender.type == 'User' &&
      github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
      actions: read
    steps:
${steps(choices)}
          track_progress: true
          use_sticky_comment: true
          prompt: |
            Review this pull request, and change nothing. Read the code around each change before you judge it.
            Look for wrong behaviour, security holes, lost data and missing tests. Leave style to the linters.
            Put each finding in an inline comment on its line, with the input that goes wrong and a fix.
            End with a short verdict. If you found nothing, say so.
          claude_args: |
            --allowedTools mcp__github_inline_comment__create_inline_comment
            --disallowedTools "Edit,Write,NotebookEdit,Bash(git commit *)"
            --max-turns 60${model ? ` --model ${model}` : ''}
`
}

function steps({ action, keyVariable }: WorkflowChoices): string {
  const env = keyVariable ? `\n        env:\n          ${keyVariable}: \${{ secrets.${keyVariable} }}` : ''
  return `      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ${action}${env}
        with:`
}
