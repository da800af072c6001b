// The flags that `explain` and `test` share with a run, so that they see the same set-up.
import type { Command } from 'commander'
import type { Stage } from '../frontends/inspect/explain/rehearsal.ts'
import { complain } from '../frontends/shared/diagnostics.ts'
import { agentCommand, type Flags } from './flags.ts'
import { sessionOptionsOf } from './session-options.ts'

const SHARED = new Set([
  ...['permissionMode', 'allowedTools', 'disallowedTools', 'addDir', 'trust', 'bare'],
  ...['settings', 'settingSources', 'agent', 'agents', 'pluginDir', 'dangerouslySkipPermissions'],
])

export function withRehearsalFlags(command: Command): Command {
  for (const option of agentCommand().options) if (SHARED.has(option.attributeName())) command.addOption(option)
  return command.option('--json', 'print JSON')
}

export async function stageOf(flags: Flags): Promise<Stage> {
  const warned = new Set<string>()
  return {
    options: await sessionOptionsOf(flags),
    warn(text) {
      if (!warned.has(text)) complain(text)
      warned.add(text)
    },
  }
}
