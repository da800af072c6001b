import type { Pull } from '../pull.ts'
import { type ActionTool, actionTool } from './server.ts'

/** A shallow checkout lacks the commit that the branch began at, so git cannot give this. */
export function diffTool({ files }: Pull): ActionTool {
  return actionTool({
    name: 'get_diff',
    description: "The pull request's diff, as GitHub shows it.",
    inputSchema: {
      type: 'object',
      properties: { path: { type: 'string', description: 'Only files whose path begins with this' } },
    },
    readOnly: true,
    async run({ path = '' }) {
      const patches = files
        .filter(({ filename }) => filename.startsWith(path))
        .map(
          ({ filename, status, patch }) => `=== ${filename} (${status})\n${patch ?? 'Binary, or too large to show.'}`,
        )
      return patches.join('\n') || `The pull request changes no file under "${path}".`
    },
  })
}
