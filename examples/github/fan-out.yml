# Work that outgrows one machine: one job for each folder in packages/, and a last one that gathers their answers.
# Copy it to .github/workflows/, and put your copy of Reins in the place of OWNER/reins@REF.
name: Fan out

on:
  workflow_dispatch:
    inputs:
      task:
        description: What to find out about each package
        default: List the exported functions that no test covers.

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      packages: ${{ steps.list.outputs.packages }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: list
        run: |
          packages=$(git ls-tree -d -z --name-only HEAD:packages | jq -Rsc 'split("\u0000") - [""]')
          echo "packages=$packages" >> "$GITHUB_OUTPUT"

  each:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      max-parallel: 8
      matrix:
        package: ${{ fromJSON(needs.list.outputs.packages) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: reins
        uses: OWNER/reins@REF
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          prompt: "In packages/${{ matrix.package }}: ${{ inputs.task }}"
          claude_args: |
            --max-turns 40
            --json-schema '{"type": "object", "required": ["findings"], "properties": {"findings": {"type": "array", "items": {"type": "string"}}}}'
      # The answer goes through the environment: in the script's own text, it could run as a command.
      - env:
          PACKAGE: ${{ matrix.package }}
          ANSWER: ${{ steps.reins.outputs.structured_output }}
        run: jq -n '{(env.PACKAGE):(env.ANSWER | fromjson)}' > "$RUNNER_TEMP/answer.json"
      - uses: actions/upload-artifact@v4
        with:
          name: answer-${{ strategy.job-index }}
          path: ${{ runner.temp }}/answer.json

  gather:
    needs: [list, each]
    if: ${{ !cancelled() && needs.list.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: answer-*
          path: answers
      # A package whose job failed is there too, as null.
      - env:
          PACKAGES: ${{ needs.list.outputs.packages }}
        run: |
          mkdir -p answers
          find answers -name answer.json -exec cat {} + |
            jq -s '[(env.PACKAGES | fromjson[] | {(.): null}), .[]] | add' > results.json
      - uses: actions/upload-artifact@v4
        with:
          name: results
          path: results.json
