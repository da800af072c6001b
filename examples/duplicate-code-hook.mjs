// A hook that asks a second agent whether a change under queries/ repeats code that is already there.
// Copy it to .claude/hooks/, and add to .claude/settings.json:
//   "hooks": { "PreToolUse": [{ "matcher": "Write|Edit", "hooks": [
//     { "type": "command", "command": "node .claude/hooks/duplicate-code-hook.mjs", "onFailure": "block" }] }] }
import { resolve, sep } from 'node:path'
import { text } from 'node:stream/consumers'
import { query } from 'reins'

const project = process.env.CLAUDE_PROJECT_DIR ?? '.'
const watched = resolve(project, 'queries')
const { file_path, content, new_string } = JSON.parse(await text(process.stdin)).tool_input
if (!file_path.startsWith(watched + sep)) process.exit(0)

for await (const message of query({
  prompt: `This is about to go into ${file_path}. Does other code in ${watched} already do the same?\n\n${content ?? new_string}`,
  options: {
    cwd: project,
    // The project's deny rules bind the reviewer too, but its hooks and servers stay off.
    // This hook runs only in a project that is already trusted.
    trust: true,
    settings: { disableAllHooks: true },
    strictMcpConfig: true,
    tools: ['Read', 'Grep', 'Glob'],
    maxTurns: 20,
    persistSession: false,
    outputFormat: {
      type: 'json_schema',
      schema: {
        type: 'object',
        properties: { existing: { type: 'string', description: 'The function to use instead, and its file, if any' } },
      },
    },
  },
})) {
  if (message.type !== 'result' || message.subtype !== 'success' || message.is_error) continue
  const { existing } = /** @type {{ existing?: string }} */ (message.structured_output)
  if (existing) {
    console.error(`This repeats existing code. Use ${existing} instead.`)
    process.exitCode = 2
  }
}
