import type { Change } from './files/change.ts'
import type { Tool, ToolContext } from './types.ts'

/** Makes `preview` and `run` from one plan, so that what the user approves is what happens. */
export function changesFile<Input>(
  plan: (input: Input, context: ToolContext) => Promise<Change>,
): Pick<Tool<Input>, 'preview' | 'run'> {
  return {
    async preview(input, context) {
      const { hunksOf } = await import('./files/hunks.ts')
      return plan(input, context).then(hunksOf, () => undefined)
    },
    async run(input, context) {
      const { applyChange } = await import('./files/change.ts')
      return applyChange(await plan(input, context), context)
    },
  }
}
