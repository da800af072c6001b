// Trust in a project: a record of the entries that the user has agreed to let it run or grant.
import { join, relative } from 'node:path'
import { isOn } from '../../base/env.ts'
import { ancestors, isInside } from '../../base/paths.ts'
import type { JsonObject } from '../../base/schema.ts'
import { printable } from '../../base/text.ts'
import type { JsonChange } from '../../store/json-file.ts'
import { type ClaudeState, remembered } from '../claude-state.ts'
import { locationOf } from '../problems.ts'
import { mainCheckout } from '../project.ts'
import { childPart, readJsonPart, valuePart } from '../reading/json-part.ts'
import type { Grant } from '../reading/reader.ts'
import type { Places, Problem, Setup, SetupOptions, Trust, TrustItem } from '../types.ts'

export function trustFile({ reinsDir }: Places): string {
  return join(reinsDir, 'trust.json')
}

/** Trust that holds whatever the project's files say. */
export function isTrustedOutright(options: SetupOptions, state: ClaudeState): boolean {
  return isTrustedForRun(options) || hasBorrowedTrust(options, state)
}

/** Whether the project is trusted only because `~/.claude.json` says so. */
export function hasBorrowedTrust(options: SetupOptions, state: ClaudeState): boolean {
  return !isTrustedForRun(options) && remembered(state, 'hasTrustDialogAccepted').includes(true)
}

function isTrustedForRun({ trust, env }: SetupOptions): boolean {
  return trust === true || isOn(env, 'REINS_TRUST')
}

export function itemOf({ summary, content, part, version }: Grant, isNew: boolean): TrustItem {
  return {
    summary: summary.replace(/\s*\n\s*/g, ' ⏎ '),
    file: part.file,
    get line() {
      return part.lineOf([])
    },
    isNew,
    version,
    get digest() {
      return digestOf(JSON.stringify([summary, content]))
    },
  }
}

/** Compares the grants with those that the user has trusted, in `folder` or above it in the repository. */
export function judgeTrust(
  grants: readonly Grant[],
  places: Places,
  problems: Problem[],
  folder = places.launchDir,
): Trust {
  const records = readJsonPart(trustFile(places), problems) ?? valuePart({}, '')
  const folders = [...ancestors(folder, places.projectRoot), mainCheckout(places)]
  const known = new Set(folders.flatMap((key) => childPart(records, key).value ?? []))
  const items = grants.map((grant) => itemOf(grant, !known.has(itemOf(grant, false).digest)))
  if (!items.some(({ isNew }) => isNew)) return { state: 'trusted', items }
  return { state: known.size > 0 ? 'changed' : 'untrusted', items }
}

/** Records the entries that the user was shown, even if the files have changed since. */
export function grantTrust(setup: Setup): Promise<void> {
  return recordTrust(setup.places, setup.trust.items)
}

export async function recordTrust(
  places: Places,
  items: readonly TrustItem[],
  folder = places.launchDir,
): Promise<void> {
  if (items.length === 0) return
  const { updateJsonFile } = await import('../../store/json-file.ts')
  const change = (records: JsonObject): JsonChange[] => {
    const digests = new Set([records[folder] ?? [], items.map(({ digest }) => digest)].flat())
    return [{ path: [folder], value: [...digests] }]
  }
  await updateJsonFile(trustFile(places), change, { mode: 0o600 })
}

/** Forgets every record in the repository. */
export async function revokeTrust(places: Places): Promise<void> {
  const { updateJsonFile } = await import('../../store/json-file.ts')
  const roots = [places.projectRoot, mainCheckout(places)]
  const isCovered = (folder: string): boolean => roots.some((root) => isInside(root, folder))
  const change = (records: JsonObject): JsonChange[] =>
    Object.keys(records).flatMap((folder) => (isCovered(folder) ? { path: [folder], value: undefined } : []))
  await updateJsonFile(trustFile(places), change, { mode: 0o600 })
}

/** The items, one a line. After a change, those that are new are marked. */
export function describeTrust({ trust, places }: Setup): string {
  const lines = trust.items.map(({ summary, file, line, isNew }) => {
    const mark = isNew && trust.state === 'changed' ? '+' : ' '
    const where = summary.startsWith('file ')
      ? ''
      : `  (${locationOf({ file: relative(places.launchDir, file), line })})`
    return `${mark} ${summary}${where}`
  })
  return printable(lines.join('\n'))
}

export function digestOf(content: string | Buffer): string {
  const { createHash }: typeof import('node:crypto') = require('node:crypto')
  return createHash('sha256').update(content).digest('base64url')
}

/** Whether the project's config is left out of the set-up until the user trusts it. */
export function isWithheld({ state }: Trust): boolean {
  return state === 'untrusted' || state === 'changed'
}
