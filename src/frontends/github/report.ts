// The end of a run: the comment, the outputs and the log.
import { writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Delivery } from './branch.ts'
import type { Conversation } from './converse.ts'
import type { Job } from './job.ts'
import { codeSpan, publishable } from './markdown.ts'

export interface Outcome {
  conversation?: Conversation
  delivery?: Delivery
  /** Files that the agent edited, but that held the base branch's version. */
  unsaved: string[]
  /** Why the run failed, if it did. */
  failures: string[]
}

const MAX_TITLE_CHARS = 200

export async function report(job: Job, outcome: Outcome): Promise<void> {
  const { runner, inputs, event, comment } = job
  const { conversation, delivery, unsaved, failures } = outcome
  const ending = conversation?.ending
  const answer = [...new Set([ending?.text, ...failures])].filter(Boolean).join('\n\n')
  if (conversation) writeOutputs(job, conversation)
  if (delivery) runner.output('branch_name', delivery.name)
  if (failures.length === 0) runner.log(answer)
  if (inputs.display_report) runner.summarise(publishable(answer, runner.redact))

  const refused = [...new Set(conversation?.refusedTools)].map(codeSpan).join(', ')
  await comment?.finish({
    heading: `**Reins ${failures.length > 0 ? 'could not finish' : 'finished'} @${event.payload.sender?.login}'s task** (${elapsed()})`,
    links: delivery ? linksTo(job, delivery) : [],
    notes: [
      delivery?.note,
      unsaved.length > 0 &&
        `Edits to ${unsaved.map(codeSpan).join(', ')} were not saved: config comes from the base branch during a run.`,
      refused && `Calls to ${refused} were refused. The job's log says why, and \`--allowedTools\` grants more.`,
    ].flatMap((note) => note || []),
    answer,
  })
}

function writeOutputs({ runner }: Job, { id, messages, ending }: Conversation): void {
  const json = (value: unknown): string =>
    JSON.stringify(value, (_, part) => (typeof part === 'string' ? runner.redact(part) : part))
  const file = join(runner.env.RUNNER_TEMP ?? tmpdir(), `reins-execution-${id}.json`)
  writeFileSync(file, json(messages), { mode: 0o600 })
  runner.output('execution_file', file)
  runner.output('session_id', id)
  if (ending.reason === 'completed' && ending.structuredOutput !== undefined)
    runner.output('structured_output', json(ending.structuredOutput))
}

function linksTo({ api, event: { subject, isPull } }: Job, { name, into }: Delivery): string[] {
  const branch = `[${codeSpan(name)}](${api.url}/tree/${inUrl(name)})`
  if (!into) return [branch]
  const form = new URLSearchParams({
    quick_pull: '1',
    title: subject?.title.slice(0, MAX_TITLE_CHARS) ?? '',
    body: `${isPull ? 'Follows' : 'Closes'} #${subject?.number}.`,
  })
  return [branch, `[Open a pull request](${api.url}/compare/${inUrl(into)}...${inUrl(name)}?${form})`]
}

/** A bracket would end the link. */
function inUrl(branch: string): string {
  return encodeURIComponent(branch).replaceAll('%2F', '/').replaceAll('(', '%28').replaceAll(')', '%29')
}

function elapsed(): string {
  const seconds = Math.round(process.uptime())
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`
}
