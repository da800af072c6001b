import { availableAgents } from '../../../extensions/agents/available.ts'
import { choose } from '../dialogs/menu.ts'
import { sourceName } from '../format.ts'
import { dotted } from '../layout.ts'
import type { Chat } from '../ui.ts'

export async function run({ session, dialogs, composer }: Chat): Promise<void> {
  const choices = availableAgents(session.runtime.setup).map(({ name, origin, model, description }) => ({
    label: name,
    detail: dotted(sourceName(origin), model !== 'inherit' && model, description),
    value: name,
  }))
  const name = await choose(dialogs, {
    title: 'Subagents (your own go in .claude/agents/)',
    choices,
    isSearchable: true,
    escape: 'close',
  })
  if (name) composer.text = `@agent-${name} `
}
