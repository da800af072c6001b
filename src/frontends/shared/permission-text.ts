// The wording of a request for approval, which is the same in the terminal and in an editor.
import type { PermissionUpdate } from '../../engine/events.ts'

/** Shows invisible characters as escapes. If they were dropped, the user would approve a command other than the real one. */
export function speltOut(text: string): string {
  return text.replace(
    /(?![\n\t\u200D])[\p{Cc}\p{Cf}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  )
}

/** What an answer of "always" would change. */
export function describeUpdates(updates: readonly PermissionUpdate[]): string {
  return speltOut(updates.map(describeUpdate).join(', and '))
}

function describeUpdate(update: PermissionUpdate): string {
  if (update.type === 'setMode') return update.mode === 'acceptEdits' ? 'accept all edits' : `switch to ${update.mode}`
  if ('directories' in update) return `work in ${update.directories.join(', ')}`
  const rules = update.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : toolName,
  )
  return `always allow ${rules.join(', ')}`
}
