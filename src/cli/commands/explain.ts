import { explain } from '../../frontends/inspect/explain/explain.ts'
import { rehearse } from '../../frontends/inspect/explain/rehearsal.ts'
import { renderExplanation } from '../../frontends/inspect/explain/render.ts'
import { say, sayJson } from '../console.ts'
import type { Flags } from '../flags.ts'
import { stageOf, withRehearsalFlags } from '../rehearsal-flags.ts'
import { subcommand } from '../subcommand.ts'

export async function run(args: string[]): Promise<number> {
  const command = withRehearsalFlags(subcommand('explain', 'Show what would happen to a call. The call never runs.'))
    .argument('<tool>', 'such as Bash, Edit or mcp__server__tool')
    .argument('[input]', "the tool's main argument, in quotes, or its whole input as JSON")
    .option('--run-hooks', 'run the hooks that come before the call, and count their verdicts')
    .showHelpAfterError("Give the input as one argument, as in: reins explain Bash 'git push --force'")
    .parse(args, { from: 'user' })
  const flags = command.opts<Flags & { json?: boolean; runHooks?: boolean }>()
  const [tool = '', input] = command.args
  const question = { tool, input, runHooks: flags.runHooks ?? false }
  const explanation = await rehearse(await stageOf(flags), (rehearsal) => explain(rehearsal, question))
  if (flags.json) sayJson(explanation)
  else say(renderExplanation(explanation))
  return 0
}
