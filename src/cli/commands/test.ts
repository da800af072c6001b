import { rehearse } from '../../frontends/inspect/explain/rehearsal.ts'
import { DEFAULT_FOLDER, loadCases } from '../../frontends/inspect/guard-tests/cases.ts'
import { renderResult, renderSummary, tally } from '../../frontends/inspect/guard-tests/render.ts'
import { type CaseResult, runCase } from '../../frontends/inspect/guard-tests/run.ts'
import { say, sayJson } from '../console.ts'
import type { Flags } from '../flags.ts'
import { stageOf, withRehearsalFlags } from '../rehearsal-flags.ts'
import { subcommand } from '../subcommand.ts'

export async function run(args: string[]): Promise<number> {
  const command = withRehearsalFlags(subcommand('test', 'Check that the guardrails hold. Hooks run; calls never do.'))
    .argument('[paths...]', `YAML files of cases, or folders of them (default: ${DEFAULT_FOLDER})`)
    .parse(args, { from: 'user' })
  const flags = command.opts<Flags & { json?: boolean }>()
  const stage = await stageOf(flags)
  const cases = loadCases(command.args.length > 0 ? command.args : [DEFAULT_FOLDER], stage.options.cwd)
  // A set-up that cannot load is reported once, and not by every case.
  await rehearse(stage, async () => {})

  const show = flags.json ? () => {} : say
  const results: CaseResult[] = []
  for (const guardCase of cases) {
    if (guardCase.file !== results.at(-1)?.file) show(guardCase.file)
    const result = await runCase(guardCase, stage)
    results.push(result)
    show(renderResult(result))
  }
  show(renderSummary(results))
  const totals = tally(results)
  if (flags.json) sayJson({ ...totals, results })
  return totals.failed > 0 ? 1 : 0
}
