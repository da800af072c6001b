import { type Infer, isObject } from '../base/schema.ts'
import type { Access } from '../permissions/types.ts'
import { defineTool } from './types.ts'

const inputSchema = {
  type: 'object',
  properties: {
    command: { type: 'string' },
    description: { type: 'string', description: 'A few words' },
    timeout: { type: 'number', description: 'In ms; default 120000, at most 600000' },
    run_in_background: { type: 'boolean', description: 'For servers and long jobs. You are told when it ends' },
    dangerouslyDisableSandbox: { type: 'boolean', description: 'Only after the sandbox blocked it' },
  },
  required: ['command'],
} as const

export type BashInput = Infer<typeof inputSchema>

export const bashTool = defineTool({
  name: 'Bash',
  description:
    'Run a bash command, with no terminal or input. cd carries over, variables do not. ' +
    'To read or change a file, use Read and Edit. ' +
    'Unless asked, do not commit, push, skip git hooks or discard work that is not yours.',
  inputSchema,
  // Bash keeps to its own output limit.
  maxResultChars: Number.POSITIVE_INFINITY,
  describe: (input) => ({ title: input.command, access: shellAccess(input) }),
  async run(input, context) {
    const { runCommand } = await import('./shell/run-command.ts')
    return runCommand(input, shellAccess(input), context)
  },
  render(details) {
    if (!isObject(details) || typeof details.stdout !== 'string') return undefined
    return [details.stdout, details.stderr].filter(Boolean).join('\n')
  },
})

function shellAccess({ command, dangerouslyDisableSandbox }: BashInput): Access {
  return { kind: 'shell', command, unsandboxed: dangerouslyDisableSandbox }
}
