// The one loader. Every source is read into a `Setup`, first as if the project were trusted, to learn what it would
// run or grant. If it turns out not to be, everything is read again with those entries left out.
import { assemble } from './assemble.ts'
import { readClaudeState } from './claude-state.ts'
import { Loading } from './loading.ts'
import { findPlaces } from './places.ts'
import { scriptsOf } from './trust/scripts.ts'
import { isTrustedOutright, isWithheld, itemOf, judgeTrust, trustFile } from './trust/trust.ts'
import type { Problem, Setup, SetupOptions, Trust } from './types.ts'

export async function loadSetup(options: SetupOptions): Promise<Setup> {
  const places = findPlaces(options.cwd, options.env)
  const problems: Problem[] = []
  const inputs = { options, places, state: readClaudeState(places, problems) }
  const trusting = new Loading(inputs, !options.bare)
  const whole = await assemble(trusting)
  const trust = trustOf(trusting, whole, problems)
  const setup = isWithheld(trust) ? await assemble(new Loading(inputs, false)) : whole
  return { ...setup, trust, problems: [...problems, ...setup.problems], stamps: trusting.stamps }
}

function trustOf(loading: Loading, setup: Omit<Setup, 'trust'>, problems: Problem[]): Trust {
  const { options, places, state, grants } = loading
  if (options.bare) return { state: 'unneeded', items: [] }
  if (isTrustedOutright(options, state)) return { state: 'trusted', items: grants.map((grant) => itemOf(grant, false)) }
  if (grants.length === 0) return { state: 'unneeded', items: [] }
  const scripts = grants.some(({ runsCode }) => runsCode) ? scriptsOf(setup, grants) : []
  for (const { part } of scripts) loading.stamp(part.file, 'definitions', 'project')
  loading.stamp(trustFile(places), 'definitions', 'user')
  return judgeTrust([...grants, ...scripts], places, problems)
}
