import { defineTool } from './types.ts'

export const exitPlanModeTool = defineTool({
  name: 'ExitPlanMode',
  description:
    'In plan mode, ask the user to approve your plan, in Markdown: what changes in which files, and how you will test it.',
  inputSchema: { type: 'object', properties: { plan: { type: 'string' } } },
  describe({ plan = '' }, { wasPlanning }) {
    if (!wasPlanning) throw new Error('Plan mode is off, so there is no plan to approve. Go on with the work.')
    return { title: plan.trim().split('\n', 1)[0] ?? '', access: { kind: 'question' } }
  },
  async run({ plan }, context) {
    const approval = `The user approved the plan, and the permission mode is now ${context.leavePlanMode()}. Carry it out.`
    // The user may have edited the plan, so the model gets it back.
    return { content: plan ? `${approval}\n\n${plan}` : approval, details: { plan: plan ?? null, isAgent: false } }
  },
})
