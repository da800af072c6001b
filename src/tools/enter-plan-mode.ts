import { defineTool } from './types.ts'

const message =
  'Plan mode is on: change nothing. Read the code involved, weigh the approaches, then present one with ExitPlanMode.'

export const enterPlanModeTool = defineTool({
  name: 'EnterPlanMode',
  description: 'Switch to read-only planning before a large or ambiguous change. Skip it when the way is clear.',
  inputSchema: { type: 'object', properties: {} },
  describe: () => ({ title: '', access: { kind: 'internal' } }),
  async run(_input, context) {
    context.enterPlanMode()
    return { content: message, details: { message } }
  },
})
