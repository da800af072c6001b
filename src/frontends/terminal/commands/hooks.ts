import { count } from '../../../base/text.ts'
import { hooksOf } from '../../../engine/hooks/fire.ts'
import type { HookRun } from '../../../extensions/hooks/types.ts'
import { describeHandler } from '../../../setup/hooks/handlers.ts'
import { reportEntry } from '../entries/notice.ts'
import { shortLocation, sourceName } from '../format.ts'
import { dotted, indent, oneLine, shorten, wrap } from '../layout.ts'
import { bold, dim, green, red, yellow } from '../style.ts'
import type { Chat } from '../ui.ts'

export async function run({ session: { runtime }, transcript }: Chat): Promise<string | undefined> {
  const { places, hookPolicy } = runtime.setup
  const hooks = hooksOf(runtime.main)
  if (hooks.length === 0)
    return hookPolicy === 'all'
      ? 'There are no hooks. They go under "hooks" in .claude/settings.json.'
      : 'Your settings switch hooks off.'
  const runner = await runtime.hookRunner
  const described = hooks.map((hook) => {
    const { runs = 0, last } = runner?.stats(hook) ?? {}
    return {
      heading: `${bold(hook.event)} ${oneLine(dotted(hook.matcher, hook.if && `if ${hook.if.text}`))}`,
      label: oneLine(describeHandler(hook.handler)),
      facts: dotted(
        dim(`${sourceName(hook.origin)}, ${shortLocation(hook.origin, places)}`),
        runs > 0 ? count(runs, 'run') : dim('not run yet'),
        lastRun(last),
      ),
    }
  })
  transcript.add(
    reportEntry((width) =>
      described.flatMap(({ heading, label, facts }) => [
        ...wrap(heading, width),
        ...indent([shorten(label, width - 2), ...wrap(facts, width - 2)]),
      ]),
    ),
  )
  return undefined
}

function lastRun(run: HookRun | undefined): string | undefined {
  if (!run?.result) return undefined
  const { verdict, durationMs } = run.result
  const paint =
    verdict === 'ok' || verdict === 'allow' ? green : verdict === 'error' || verdict === 'timeout' ? red : yellow
  return `last ${paint(verdict)} in ${Math.round(durationMs)} ms`
}
