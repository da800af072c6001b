// Runs the user's `statusLine` command when what it is told has changed, one run at a time.
import { run } from '../../../base/process.ts'
import type { JsonObject } from '../../../base/schema.ts'
import { VERSION } from '../../../base/version.ts'
import type { Session } from '../../../engine/session/session.ts'
import { clean, shorten } from '../layout.ts'
import { yellow } from '../style.ts'

const PAUSE_MS = 300
const TIMEOUT_MS = 5000
const MAX_BYTES = 16 * 1024
const MAX_ROWS = 5
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours are the one control that the command may use
const COLOUR = /(\x1b\[[\d;:]*m)/

export class StatusLine {
  private lines: string[] = []
  private isRunning = false
  private isStale = false

  constructor(
    private readonly session: Session,
    private readonly onChange: () => void,
  ) {}

  refresh(): void {
    this.isStale = true
    if (!this.isRunning) void this.catchUp()
  }

  rows(width: number): string[] {
    const padding = ' '.repeat(2 + Math.max(0, this.session.runtime.setup.settings.statusLine?.padding ?? 0))
    return this.lines.map((line) => shorten(padding + line, width))
  }

  private async catchUp(): Promise<void> {
    const { setup, childEnv } = this.session.runtime
    const command = setup.hookPolicy === 'all' ? setup.settings.statusLine?.command : undefined
    this.isStale = false
    if (!command) {
      this.lines = []
      return
    }
    this.isRunning = true
    const { launchDir: cwd } = setup.places
    const { code, stdout, stderr } = await run('bash', ['-c', command], {
      cwd,
      env: { ...childEnv, CLAUDE_PROJECT_DIR: cwd, COLUMNS: String(process.stdout.columns) },
      input: JSON.stringify(factsOf(this.session)),
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_BYTES,
    })
    const output =
      stdout.trimEnd() || (code === 0 ? '' : yellow(`statusLine failed (exit code ${code}) ${stderr}`.trim()))
    this.lines = output ? output.split('\n').slice(0, MAX_ROWS).map(withColoursOnly) : []
    this.onChange()
    setTimeout(() => {
      this.isRunning = false
      if (this.isStale) void this.catchUp()
    }, PAUSE_MS)
  }
}

function withColoursOnly(line: string): string {
  const keepsColours = !process.env.NO_COLOR
  return line
    .split(COLOUR)
    .map((part, index) => (index % 2 && keepsColours ? part : clean(part)))
    .join('')
}

/** In the shape that existing status line scripts read. */
function factsOf(session: Session): JsonObject {
  const { conversationId, transcriptPath, title, cwd, model, effort, contextTokens, costUsd } = session.status()
  const { setup, main, grants } = session.runtime
  const { apiDurationMs, accounts } = main.conversation.ledger
  const used = Math.round((100 * contextTokens) / model.contextWindow)
  return {
    session_id: conversationId,
    session_name: title,
    transcript_path: transcriptPath,
    cwd,
    version: VERSION,
    model: { id: model.id, display_name: model.name },
    effort: effort && { level: effort },
    output_style: { name: setup.settings.outputStyle ?? 'default' },
    workspace: { current_dir: cwd, project_dir: setup.places.launchDir, added_dirs: grants.directories },
    cost: {
      total_cost_usd: costUsd,
      total_duration_ms: Math.round(performance.now()),
      total_api_duration_ms: Math.round(apiDurationMs),
    },
    context_window: {
      context_window_size: model.contextWindow,
      total_input_tokens: contextTokens,
      total_output_tokens: [...accounts.values()].reduce((sum, { usage }) => sum + usage.output_tokens, 0),
      used_percentage: used,
      remaining_percentage: 100 - used,
    },
    exceeds_200k_tokens: contextTokens > 200_000,
  }
}
