import { createHash } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'

export const event = await json(process.stdin)
export const projectDir = process.env.CLAUDE_PROJECT_DIR ?? event.cwd

/** Exit 2 stops the action, or after an edit passes the reason to the model. */
export function object(reason) {
  console.error(reason)
  process.exit(2)
}

/** A file that exists while this conversation has edits that the whole test suite has not seen. */
export function untestedMarker() {
  const id = createHash('sha256').update(event.session_id).digest('hex')
  return join(process.env.CLAUDE_PLUGIN_DATA ?? tmpdir(), `untested-${id}`)
}
