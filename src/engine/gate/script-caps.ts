// `CLAUDE_CODE_SCRIPT_CAPS`, such as {"label.sh": 2}: how often each script may run in a session. Workflows set it where
// strangers can steer the model.
import { isObject, parseJson } from '../../base/schema.ts'
import type { Runtime } from '../session/runtime.ts'

/** Counts the command against the caps, or says why it may not run. Any mention of a script's name counts as a run. */
export function chargeScriptCaps({ setup, scriptRuns }: Runtime, command: string): string | undefined {
  const written = setup.env.CLAUDE_CODE_SCRIPT_CAPS
  if (!written) return undefined
  const caps = parseJson(written)
  if (!isObject(caps) || !Object.values(caps).every(Number.isInteger))
    return 'No command can run: CLAUDE_CODE_SCRIPT_CAPS must be a JSON object of names and whole numbers.'
  const totals = Object.keys(caps).map((name) => ({
    name,
    runs: (scriptRuns.get(name) ?? 0) + command.split(name).length - 1,
  }))
  const over = totals.find(({ name, runs }) => runs > Number(caps[name]))
  if (over) return `Permission denied. CLAUDE_CODE_SCRIPT_CAPS limits the runs of ${over.name} to ${caps[over.name]}.`
  for (const { name, runs } of totals) scriptRuns.set(name, runs)
  return undefined
}
