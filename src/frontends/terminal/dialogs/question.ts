// The model's own questions (AskUserQuestion).
import type { ApprovalAnswer, ApprovalRequest } from '../../../engine/events.ts'
import { dotted, paragraph } from '../layout.ts'
import type { Dialogs } from './dialogs.ts'
import type { Framed } from './frame.ts'
import { type Choice, choose } from './menu.ts'
import { askText } from './text-field.ts'

interface Question {
  question: string
  header: string
  options: { label: string; description?: string }[]
  multiSelect?: boolean
}

const OTHER = Symbol('other')
const DONE = Symbol('done')

export async function askQuestions(
  dialogs: Dialogs,
  { input }: ApprovalRequest,
  signal: AbortSignal,
): Promise<ApprovalAnswer> {
  const questions = input.questions as Question[]
  const answers: Record<string, string> = {}
  for (const [index, { header, question, options, multiSelect }] of questions.entries()) {
    const title = dotted(header, questions.length > 1 && `${index + 1} of ${questions.length}`)
    const framed = { title, body: (width: number) => paragraph(question, width), signal }
    const choices = options.map(({ label, description }) => ({ label, detail: description, value: label }))
    const answer = multiSelect
      ? (await chooseSeveral(dialogs, framed, choices, true))?.join(', ')
      : await chooseOrType(dialogs, framed, choices)
    if (answer === undefined) return { behavior: 'deny', message: 'The user chose not to answer.', interrupt: true }
    answers[question] = answer
  }
  return { behavior: 'allow', updatedInput: { ...input, answers } }
}

async function chooseOrType(
  dialogs: Dialogs,
  framed: Framed,
  offered: readonly Choice<string>[],
): Promise<string | undefined> {
  const choices: Choice<string | typeof OTHER>[] = [...offered, { label: 'Something else…', value: OTHER }]
  const answer = await choose(dialogs, { ...framed, choices })
  return answer === OTHER ? (await askText(dialogs, framed)) || chooseOrType(dialogs, framed, offered) : answer
}

export async function chooseSeveral(
  dialogs: Dialogs,
  framed: Framed,
  offered: readonly Choice<string>[],
  takesOthers = false,
): Promise<string[] | undefined> {
  const options = [...offered]
  const ticked = new Set<string>()
  for (let selected = 0; ; ) {
    const choices: Choice<string | symbol>[] = [
      ...options.map((each) => ({ ...each, label: `[${ticked.has(each.value) ? 'x' : ' '}] ${each.label}` })),
      ...(takesOthers ? [{ label: 'Something else…', value: OTHER }] : []),
      { label: 'Done', value: DONE },
    ]
    const answer = await choose(dialogs, { ...framed, choices, selected, picksWithSpace: true })
    if (answer === undefined || answer === DONE) return answer && [...ticked]
    selected = choices.findIndex(({ value }) => value === answer)
    const value = typeof answer === 'string' ? answer : await askText(dialogs, framed)
    if (!value) continue
    if (!options.some((each) => each.value === value)) options.push({ label: value, value })
    if (!ticked.delete(value)) ticked.add(value)
  }
}
