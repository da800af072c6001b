// The action's one step: decide whether to run, check who asks, ready the workspace, converse, push and report.
import { join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import { realPath } from '../../base/paths.ts'
import { isFailure, type Prompt, type SessionOptions } from '../../engine/events.ts'
import { textBlock } from '../../models/blocks.ts'
import { checkAccess } from './access.ts'
import { connect } from './api.ts'
import { deliver } from './branch.ts'
import { briefing } from './briefing.ts'
import { ProgressComment } from './comment.ts'
import { converse } from './converse.ts'
import { readEvent, triggerOf } from './event.ts'
import { listOf, readInputs, splitArguments } from './inputs.ts'
import type { CommandLine, Job } from './job.ts'
import { fetchPull } from './pull.ts'
import { type Outcome, report } from './report.ts'
import { Runner } from './runner.ts'
import { agentEnv, redactor } from './secrets.ts'
import { describeThread } from './thread.ts'
import { withActionTools } from './tools/offer.ts'
import { KEEP_CONFIG, type Prepared, prepareWorkspace } from './workspace.ts'

/** `env` is the step's environment. Resolves to the exit code. */
export async function runAction(env: Env, commandLine: CommandLine): Promise<number> {
  const runner = new Runner(env)
  const outcome: Outcome = { unsaved: [], failures: [] }
  const fail = (error: unknown): void => void outcome.failures.push(messageOf(error))
  const job = await admit(runner).catch(fail)
  if (job) {
    await work(job, commandLine, outcome).catch(fail)
    await report(job, outcome).catch(fail)
  }
  for (const failure of outcome.failures) runner.annotate('error', failure)
  runner.output('conclusion', outcome.failures.length > 0 ? 'failure' : 'success')
  return Number(outcome.failures.length > 0)
}

/** The job, if the event calls for a run and its sender may start one. Posts nothing and runs nothing. */
async function admit(runner: Runner): Promise<Job | undefined> {
  const inputs = readInputs(runner.env, (text) => runner.annotate('warning', text))
  runner.redact = redactor(runner.env, inputs)
  const event = readEvent(runner.env)
  const trigger = triggerOf(event, inputs)
  if (!trigger) return void runner.log('Nothing in this event calls for Reins.')
  const api = connect(inputs.github_token, runner)
  await checkAccess(api, event, inputs)
  const isSticky = inputs.use_sticky_comment && !event.remark && event.isPull
  const comment = event.subject && new ProgressComment(api, runner, event.subject.number, event, isSticky)
  const workspace = realPath(runner.env.GITHUB_WORKSPACE ?? process.cwd())
  const pull = await fetchPull(api, event)
  return { runner, inputs, event, trigger, api, comment, workspace, pull, env: agentEnv(runner.env, inputs) }
}

/** Fills in `outcome` as it goes, so that what was done is reported even if a later step fails. */
async function work(job: Job, commandLine: CommandLine, outcome: Outcome): Promise<void> {
  const cancelled = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => cancelled.abort())
  if (job.trigger.mode === 'tag') await job.comment?.update('')
  const prompt = await promptFor(job)
  const { options, prepared } = await setUp(job, commandLine)

  const conversation = await converse(job, withActionTools(options, job), prompt, cancelled.signal)
  const { ending, edited } = conversation
  outcome.conversation = conversation
  if (isFailure(ending)) outcome.failures.push(ending.text)
  if (!prepared.work) return
  const { checkout, branch } = prepared.work
  outcome.unsaved = prepared.restored.filter((path) => edited.includes(join(job.workspace, path)))
  outcome.delivery = await deliver(checkout, branch, { edited, isFinished: ending.reason === 'completed' })
}

/** Sent verbatim unless it is a slash command, because on GitHub an `@` names a person and not a file. */
async function promptFor({ api, event, inputs, pull, trigger: { mode, request } }: Job): Promise<Prompt> {
  const attachments = mode === 'tag' ? [textBlock(await describeThread(api, event, inputs, pull))] : []
  return { content: request, attachments, verbatim: !request.startsWith('/') }
}

async function setUp(job: Job, commandLine: CommandLine): Promise<{ options: SessionOptions; prepared: Prepared }> {
  const { inputs, workspace, env } = job
  commandLine.adoptEnv(env)
  const flags = commandLine.parse([
    ...splitArguments(inputs.claude_args),
    ...(inputs.settings ? [`--settings=${inputs.settings}`] : []),
  ])
  const marketplaces = listOf(inputs.plugin_marketplaces)
  // The repository's own config is trusted as its workflows are: only those with write access can change either.
  const load = async (): Promise<SessionOptions> => ({ ...(await flags.options(workspace, env)), trust: true })
  const prepared = await prepareWorkspace(job, [...flags.configPaths, ...marketplaces], load)
  for (const source of marketplaces) await commandLine.plugin(['marketplace', 'add', '--', source])
  for (const name of listOf(inputs.plugins)) await commandLine.plugin(['install', '--yes', '--', name])

  const given = await load()
  if (given.worktree && prepared.work) throw new UserError('Remove --worktree from claude_args: the run has a branch.')
  const options: SessionOptions = {
    ...given,
    permissionMode: given.permissionMode ?? (prepared.work && 'acceptEdits'),
    appendSystemPrompt: [briefing(job, prepared), given.appendSystemPrompt].filter(Boolean).join('\n\n'),
    hostHooks: [KEEP_CONFIG],
  }
  return { options, prepared }
}
