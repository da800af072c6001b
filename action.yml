name: Reins
description: Answer mentions, review pull requests and run prompts with Reins, on any model.
branding:
  icon: terminal
  color: blue

inputs:
  prompt:
    description: What to do. With a prompt, no mention is needed.
  claude_args:
    description: Flags of `reins`, such as --model, --allowedTools and --mcp-config.
  settings:
    description: Settings, as JSON or the path of a file.
  trigger_phrase:
    description: What calls Reins in an issue, a comment or a review.
    default: "@reins"
  label_trigger:
    description: The label that hands an issue to Reins.
    default: reins
  assignee_trigger:
    description: The account whose assignment hands an issue to Reins.
  track_progress:
    description: Give a run with a prompt the thread, a progress comment and a branch too.
    default: "false"
  use_sticky_comment:
    description: On pull request events, reuse this job's earlier comment.
    default: "false"
  base_branch:
    description: Where new branches start. By default, the default branch.
  branch_prefix:
    description: The start of a new branch's name.
    default: reins/
  branch_name_template:
    description: The name of a new branch, from prefix, entityType, entityNumber, timestamp, sha, label and description.
    default: "{{prefix}}{{entityType}}-{{entityNumber}}-{{timestamp}}"
  allowed_bots:
    description: The bots that may start a run, separated by commas. In a private repository, * admits all.
  include_comments_by_actor:
    description: Show the model only these accounts' comments. *[bot] stands for all bots.
  exclude_comments_by_actor:
    description: Hide these accounts' comments from the model.
  anthropic_api_key:
    description: A key for Claude. Other providers' keys go under env.
  use_bedrock:
    description: Reach Claude through Amazon Bedrock.
    default: "false"
  use_vertex:
    description: Reach Claude through Google Vertex AI.
    default: "false"
  use_foundry:
    description: Reach Claude through Microsoft Foundry.
    default: "false"
  github_token:
    description: The token for comments and pushes.
    default: ${{ github.token }}
  bot_id:
    description: The id of the account that commits are made as.
    default: "41898282"
  bot_name:
    description: The name of that account.
    default: github-actions[bot]
  plugins:
    description: Plugins to install, one a line.
  plugin_marketplaces:
    description: Marketplaces to add, one a line.
  display_report:
    description: Put the answer in the job's summary.
    default: "false"
  show_full_output:
    description: Log every message, with all that tools have read.
    default: "false"
  path_to_reins_executable:
    description: The reins.cjs of a Reins that is already built, to use instead of building one.

outputs:
  conclusion:
    description: success or failure.
    value: ${{ steps.run.outputs.conclusion }}
  structured_output:
    description: The answer as JSON, when claude_args has --json-schema.
    value: ${{ steps.run.outputs.structured_output }}
  branch_name:
    description: The branch that was pushed to, if any.
    value: ${{ steps.run.outputs.branch_name }}
  session_id:
    description: The id of the conversation, for --resume in a later step.
    value: ${{ steps.run.outputs.session_id }}
  execution_file:
    description: The path of a JSON file with all the messages.
    value: ${{ steps.run.outputs.execution_file }}

runs:
  using: composite
  steps:
    - name: Build Reins
      if: inputs.path_to_reins_executable == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/reins.cjs ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build
        fi

    # A process's first environment stays readable in /proc. So this shell gives way to a Reins that starts
    # with an empty one, and the real one, with its secrets, goes through a pipe.
    - name: Run Reins
      id: run
      shell: bash
      env:
        REINS_ACTION_INPUTS: ${{ toJSON(inputs) }}
        REINS_EXECUTABLE: ${{ inputs.path_to_reins_executable }}
      run: |
        exec env -i NODE_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS-}" \
          "$(node -p process.execPath)" "${REINS_EXECUTABLE:-$GITHUB_ACTION_PATH/dist/reins.cjs}" github run \
          < <(node -p 'JSON.stringify(process.env)')
