import { clip } from '../../base/text.ts'
import type { Hook } from '../../setup/types.ts'

const MAX_LABEL = 200

/** The command, address, tool or prompt. */
export function labelOf({ handler }: Hook): string {
  switch (handler.type) {
    case 'command':
      return [handler.command, ...(handler.args ?? [])].join(' ')
    case 'http':
      // A password or a query may be a secret, and the label reaches the model.
      return handler.url.replace(/(?<=\/\/)[^/]*@|\?.*/g, '')
    case 'mcp_tool':
      return `${handler.server}: ${handler.tool}`
    case 'prompt':
    case 'agent':
      return handler.prompt
    case 'callback':
      return 'callback'
  }
}

/** The subject of a sentence about a hook. */
export function describeHook(hook: Hook): string {
  const { file, line } = hook.origin
  return `The ${hook.event} hook \`${clip(labelOf(hook), MAX_LABEL)}\` (${file}${line ? `:${line}` : ''})`
}
