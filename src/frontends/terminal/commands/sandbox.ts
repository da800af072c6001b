import { reloadSetup } from '../../../engine/session/reload.ts'
import { saveSetting } from '../../../setup/settings/save.ts'
import { confirm } from '../dialogs/menu.ts'
import { paragraph } from '../layout.ts'
import type { Chat } from '../ui.ts'

const MEANING =
  'In the sandbox, shell commands can write only in the working folders, cannot read what your rules deny, and reach ' +
  'only the hosts that you allow. The choice is saved in .claude/settings.local.json.'

export async function run({ session: { runtime }, dialogs }: Chat): Promise<string | undefined> {
  const wasOn = runtime.sandbox !== undefined
  const question = {
    title: `The sandbox is ${wasOn ? 'on' : 'off'}`,
    body: (width: number) => paragraph(MEANING, width),
  }
  if (!(await confirm(dialogs, question, `Switch it ${wasOn ? 'off' : 'on'}`, 'Leave it'))) return undefined
  const save = async (enabled: boolean | undefined): Promise<void> => {
    await saveSetting(runtime.setup.places, 'local', ['sandbox', 'enabled'], enabled)
    await reloadSetup(runtime)
  }
  const before = runtime.setup.settings.sandbox?.enabled
  await save(!wasOn).catch(async (error) => {
    // A sandbox that cannot start would stop Reins from starting in this project.
    await save(before)
    throw error
  })
  const isOn = runtime.sandbox !== undefined
  return isOn === wasOn
    ? 'Managed settings or a flag decide this, so nothing has changed.'
    : `The sandbox is ${isOn ? 'on' : 'off'}.`
}
