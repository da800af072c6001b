// Claude Code's flags for features that Reins lacks. Each is known by name, and left out of `--help`.
import { type Command, Option } from 'commander'
import { complain } from '../frontends/shared/diagnostics.ts'

/** SDKs and wrappers pass these, and they change nothing that they rely on. */
const IGNORED = [
  '--thinking-display <mode>',
  '--exclude-dynamic-system-prompt-sections',
  '--await-initialize',
  '--initialize-fields <names>',
  '--managed-settings-in-initialize',
  '--prompt-suggestions',
  '--enable-auto-mode',
  '--ide',
  '--no-chrome',
]

/** The run goes on, with a warning. */
const WITHOUT_EFFECT: Record<string, string> = {
  '--task-budget <tokens>': '--max-budget-usd and --max-turns limit a run.',
  '--advisor <model>': 'A subagent can have a model of its own.',
  '--teammate-mode <mode>': 'It has no agent teams.',
  '--ax-screen-reader': '-p prints plain text.',
}

/** The run stops, because without the feature it would not be the run that was asked for. */
const REFUSED: Record<string, string> = {
  '--restricted': 'Narrow a run with --tools, --setting-sources and --permission-mode dontAsk.',
  '--remote-control [name]': 'It has no cloud features.',
  '--teleport [session]': 'It has no cloud features.',
  '--cloud [task]': 'It has no cloud features.',
  '--bg': 'Run `reins -p` in the background of your shell.',
  '--tmux': 'Start Reins inside tmux.',
  '--from-pr [number]': 'Use --resume with an id or a title.',
  '--plugin-url <url>': 'Download the plugin, and use --plugin-dir.',
  '--chrome': 'For a browser, add an MCP server such as @playwright/mcp.',
  '--session-mirror': "Transcripts are kept in Reins's folder alone.",
  '--plugin-dir-no-mcp <folder>': 'Use --plugin-dir with --strict-mcp-config.',
  '--resume-drops-turn <uuid>': 'Use --resume-session-at alone.',
}

export function withForeignFlags(command: Command): Command {
  const add = (flags: string, onUse?: (name: string) => void): void => {
    const option = new Option(flags).hideHelp()
    command.addOption(option)
    if (onUse) command.on(`option:${option.name()}`, () => onUse(`--${option.name()}`))
  }
  for (const flags of IGNORED) add(flags)
  for (const [flags, advice] of Object.entries(WITHOUT_EFFECT))
    add(flags, (name) => complain(`${name} has no effect in Reins. ${advice}`))
  for (const [flags, advice] of Object.entries(REFUSED))
    add(flags, (name) => command.error(`Reins does not support ${name}. ${advice}`))
  return command
}
