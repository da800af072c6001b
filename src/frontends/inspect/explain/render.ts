import { clip } from '../../../base/text.ts'
import { locationOf } from '../../../setup/problems.ts'
import type { Explanation } from './explain.ts'
import type { HookReport } from './rehearsal.ts'

const MAX_TEXT = 160

export function renderExplanation({ decision, reason, rule, mode, parts, hooks, suggestions }: Explanation): string {
  const partLines = parts.map((part) => {
    const cause = part.rule ? `  (${part.rule.text}, ${locationOf(part.rule)})` : ''
    return `${part.decision.padEnd(6)}${oneLine(part.text)}${cause}`
  })
  const sections: [string, string[]][] = [
    ['Mode', [mode]],
    ['Rule', rule ? [`${rule.behavior} ${rule.text}  ${locationOf(rule)}`] : []],
    ['Parts', [...new Set(partLines)]],
    ['Hooks', hooks.length > 0 ? hooks.flatMap(renderHook) : ['none match']],
    ['To allow', suggestions],
  ]
  const rows = sections.flatMap(([title, lines]) => lines.map((line, index) => (index ? '' : title).padEnd(10) + line))
  return [`${decision}: ${reason}`, '', ...rows].join('\n')
}

export function renderHook(hook: HookReport): string[] {
  const { event, label, skipped, verdict, exitCode, durationMs = 0, stdout = '', stderr = '' } = hook
  const exit = exitCode === undefined ? '' : `, exit ${exitCode}`
  const outcome = skipped ? `not run: ${skipped}` : `${verdict}${exit}, ${Math.round(durationMs)} ms`
  const said = oneLine(`${stderr} ${stdout}`)
  return [`${event} ${oneLine(label)}  ${locationOf(hook)}`, `  ${outcome}${said && `: ${said}`}`]
}

function oneLine(text: string): string {
  return clip(text.trim().replace(/\s+/g, ' '), MAX_TEXT)
}
