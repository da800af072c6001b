// Takes the conversation, the files or both back to just before a prompt.
import { count } from '../../../base/text.ts'
import type { Item } from '../../../engine/conversation/history.ts'
import type { Checkpoints } from '../../../store/checkpoints/checkpoints.ts'
import { describePlan, type RestorePlan } from '../../../store/checkpoints/plan.ts'
import { choose } from '../dialogs/menu.ts'
import { typedText } from '../entries/stored.ts'
import { oneLine, paragraph, shorten } from '../layout.ts'
import type { Chat } from '../ui.ts'

const SCOPES = [
  { label: 'The files and the conversation', value: { files: true, conversation: true } },
  { label: 'The conversation only', value: { files: false, conversation: true } },
  { label: 'The files only', value: { files: true, conversation: false } },
]

export async function run({ session, dialogs, composer }: Chat): Promise<string | undefined> {
  const { history, inbox } = session.runtime.main
  const prompts = history.items.filter(({ kind }) => kind === 'prompt')
  if (prompts.length === 0) return 'There is nothing to rewind to yet.'
  const checkpoints = await session.checkpoints()
  const changing = new Set((await checkpoints.list()).map(({ id }) => id))
  const choices = prompts
    .map((item) => ({
      label: typedText(item),
      detail: changing.has(item.uuid) ? 'changed files' : undefined,
      value: item,
    }))
    .reverse()
  const prompt = await choose(dialogs, { title: 'Go back to before which prompt?', choices, isSearchable: true })
  if (!prompt) return undefined

  const plan = await planFrom(checkpoints, prompts.slice(prompts.indexOf(prompt)), changing)
  const scope = await choose(dialogs, {
    title: 'Take back what?',
    body: (width) => [
      shorten(`> ${oneLine(typedText(prompt))}`, width),
      '',
      ...paragraph(plan ? describePlan(plan) : 'No file would change.', width),
    ],
    choices: SCOPES.filter(({ value }) => !value.files || plan?.changes.length),
  })
  if (!scope) return undefined
  // A background agent may have started a turn while the menu was open.
  await session.idle()
  const done = scope.files && plan ? await checkpoints.restore(plan) : undefined
  if (scope.conversation) {
    session.rewind(prompt.uuid)
    composer.text = typedText(prompt)
  } else if (done) {
    inbox.add({ text: `The user undid your changes to these files:\n${describePlan(done)}` })
  }
  return done
    ? `Put back ${count(done.changes.length, 'file')}. \`reins undo\` takes this back.\n${describePlan(done)}`
    : 'Rewound.'
}

/** Only a turn that changed something has a checkpoint. */
async function planFrom(
  checkpoints: Checkpoints,
  prompts: readonly Item[],
  changing: ReadonlySet<string>,
): Promise<RestorePlan | undefined> {
  const first = prompts.find(({ uuid }) => changing.has(uuid))
  return first && checkpoints.planRestore(first.uuid)
}
