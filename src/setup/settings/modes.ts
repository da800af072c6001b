import { didYouMean } from '../problems.ts'
import { asText } from '../reading/checks.ts'
import { type Reader, report } from '../reading/reader.ts'
import { type JsonPart, PERMISSION_MODES, type PermissionMode } from '../types.ts'

function readKnownMode(part: JsonPart, reader: Reader): PermissionMode | undefined {
  const written = asText(part.value)
  if (written === 'auto') report(reader, part, 'warning', 'Reins does not support "auto" mode, and uses "default".')
  if (written === 'auto' || written === 'manual') return 'default'
  const mode = PERMISSION_MODES.find((candidate) => candidate === written)
  const fix = didYouMean(written, PERMISSION_MODES) ?? `The modes are ${PERMISSION_MODES.join(', ')}.`
  return mode ?? report(reader, part, 'error', `"${written}" is not a permission mode, so it is skipped.`, fix)
}

/** Claude Code ignores a project's bypassPermissions, so trust that the user gave there does not cover it. */
export function readMode(part: JsonPart, reader: Reader): PermissionMode | undefined {
  if (part.value !== 'bypassPermissions' || !reader.hasBorrowedTrust) return readKnownMode(part, reader)
  const message = 'A project cannot turn on bypassPermissions by itself, so this is ignored.'
  return report(reader, part, 'warning', message, 'Pass --permission-mode bypassPermissions.')
}

export function grantsAccess(mode: unknown): boolean {
  return mode === 'acceptEdits' || mode === 'bypassPermissions'
}
