// The report as text and as JSON.
import { relative } from 'node:path'
import { isInside } from '../../../base/paths.ts'
import { clip, count, printable } from '../../../base/text.ts'
import { locationOf } from '../../../setup/problems.ts'
import { maskText } from '../../../setup/reading/masking.ts'
import type { Places, Trust } from '../../../setup/types.ts'
import type { Diagnosis } from './diagnose.ts'
import type { Finding, Place } from './finding.ts'
import type { Repair } from './fix.ts'
import type { Entry, Section } from './inventory.ts'

const TITLES: Record<Section, string> = {
  settings: 'Settings',
  instructions: 'Instructions',
  rules: 'Permission rules',
  hooks: 'Hooks',
  skills: 'Skills and commands',
  agents: 'Agents',
  outputStyles: 'Output styles',
  mcpServers: 'MCP servers',
  lspServers: 'Language servers',
  plugins: 'Plugins',
}
const TRUST: Record<Trust['state'], string> = {
  unneeded: 'not needed, as the project runs no code and grants no access',
  trusted: 'given',
  untrusted: 'not given. The project is shown as it would load after `reins trust`',
  changed: 'not given for new or changed entries. `reins trust --check` marks them',
}
const MAX_ROWS = 25
const MAX_NAME = 44
const MAX_DETAIL = 60

/** `all` lists every entry of a long section. */
export function renderDiagnosis(diagnosis: Diagnosis, { all = false } = {}): string {
  const { loaded, shadowed, context, trust, places } = diagnosis
  const at = ({ file, line }: Place): string => locationOf({ file: shortPath(file, places), line })
  const sections = Object.entries(TITLES).map(([key, title]) => section(title, loaded[key as Section], all, at))
  const hidden = shadowed.map((entry) => ({
    ...entry,
    name: `${entry.kind} ${entry.name}`,
    detail: `by ${at(entry.by)}`,
  }))
  const total = context.instructions + context.skills + context.agents
  const shares = Object.entries(context).map(([part, tokens]) => `${part} ${tokens}`)
  const findings = sorted(diagnosis.findings).map(({ severity, message, fix, ...place }) => {
    const advice = fix ? `\n  fix: ${fix}` : ''
    return `${at(place)}: ${severity}: ${message}${advice}`.replaceAll(`${places.launchDir}/`, '')
  })
  const blocks = [
    ...sections,
    section('Shadowed', hidden, all, at),
    `Context: about ${count(total, 'token')} in every request (${shares.join(', ')})\nTrust: ${TRUST[trust]}`,
    findings.join('\n'),
    summaryOf(diagnosis.findings),
  ]
  return printable(blocks.filter(Boolean).join('\n\n'))
}

export function renderRepairs(repairs: readonly Repair[], places: Places): string {
  const diffs = repairs.map(({ file, diff }) => {
    const name = shortPath(file, places)
    return `--- ${name}\n+++ ${name}\n${diff.replaceAll('\r', '␍')}`
  })
  return printable(maskText(diffs.join('\n')))
}

export function diagnosisAsJson({ findings, places: _places, ...rest }: Diagnosis): object {
  const shown = sorted(findings).map((finding) => {
    const { severity, file, line = 1, message, fix } = finding
    return { severity, file, line, message, fix, fixable: isFixable(finding) }
  })
  return { findings: shown, ...rest }
}

function section(title: string, entries: readonly Entry[], all: boolean, at: (place: Place) => string): string {
  if (entries.length === 0) return ''
  const shown = all ? entries : entries.slice(0, MAX_ROWS)
  const oneLine = (text: string, limit: number): string => clip(text.replace(/\s+/g, ' '), limit)
  const width = Math.min(MAX_NAME, Math.max(...shown.map(({ name }) => name.length)))
  const rows = shown.map((entry) => {
    const { name, detail, tokens } = entry
    const cells = [
      oneLine(name, MAX_NAME).padEnd(width),
      at(entry),
      detail && oneLine(detail, MAX_DETAIL),
      tokens && `~${count(tokens, 'token')}`,
    ]
    return `  ${cells.filter(Boolean).join('  ')}`
  })
  const rest = entries.length > shown.length ? [`  and ${entries.length - shown.length} more (reins doctor --all)`] : []
  return [`${title} (${entries.length})`, ...rows, ...rest].join('\n')
}

function summaryOf(findings: readonly Finding[]): string {
  if (findings.length === 0) return 'No faults found.'
  const errors = findings.filter(({ severity }) => severity === 'error').length
  const fixable = findings.filter(isFixable).length
  const offer = fixable > 0 ? ` \`reins doctor --fix\` can repair ${fixable}.` : ''
  return `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.${offer}`
}

function isFixable({ repair, needsRunBit }: Finding): boolean {
  return Boolean(repair ?? needsRunBit)
}

function sorted(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => (a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1))
}

function shortPath(file: string, { launchDir, home }: Places): string {
  if (isInside(launchDir, file)) return relative(launchDir, file) || '.'
  return isInside(home, file) ? `~/${relative(home, file)}` : file
}
