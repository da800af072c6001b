import { skillsOf } from '../../../engine/skills/available.ts'
import { choose } from '../dialogs/menu.ts'
import { sourceName } from '../format.ts'
import { dotted } from '../layout.ts'
import type { Chat } from '../ui.ts'

export async function run({ session, dialogs, composer }: Chat): Promise<void> {
  const choices = skillsOf(session.runtime.main).map(({ name, origin, userInvocable, description }) => ({
    label: name,
    detail: dotted(sourceName(origin), !userInvocable && 'for the model only', description),
    value: userInvocable ? `/${name} ` : `Use the ${name} skill: `,
  }))
  const start = await choose(dialogs, {
    title: 'Skills (your own go in .claude/skills/)',
    choices,
    isSearchable: true,
    escape: 'close',
  })
  if (start) composer.text = start
}
