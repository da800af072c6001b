import { count } from '../../../base/text.ts'
import { locationOf } from '../../../setup/problems.ts'
import { NEEDS_MODEL } from '../explain/rehearsal.ts'
import { renderHook } from '../explain/render.ts'
import type { CaseResult } from './run.ts'

export function renderResult(result: CaseResult): string {
  const { name, failure, hooks = [] } = result
  // A pass says nothing about a hook that only a model can answer.
  const details =
    failure === undefined
      ? hooks.filter(({ skipped }) => skipped === NEEDS_MODEL).flatMap(renderHook)
      : [...`${locationOf(result)}: ${failure}`.split('\n'), ...hooks.flatMap(renderHook)]
  return [`  ${failure === undefined ? '✓' : '✗'} ${name}`, ...details.map((line) => `      ${line}`)].join('\n')
}

export function tally(results: readonly CaseResult[]): { passed: number; failed: number } {
  const failed = results.filter(({ failure }) => failure !== undefined).length
  return { passed: results.length - failed, failed }
}

export function renderSummary(results: readonly CaseResult[]): string {
  const { passed, failed } = tally(results)
  return `\n${count(results.length, 'case')}: ${passed} passed, ${failed} failed`
}
