// Fires an event: match, run side by side, interpret, merge. Only the run stage does I/O.

import { setMaxListeners } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { within } from '../../base/async.ts'
import { messageOf } from '../../base/errors.ts'
import { headAndTail } from '../../base/text.ts'
import { HOOK_EVENTS } from '../../setup/hooks/events.ts'
import { describeHandler } from '../../setup/hooks/handlers.ts'
import type { Hook } from '../../setup/types.ts'
import { attempt } from '../../store/attempt.ts'
import { runCommand } from './command.ts'
import { describeHook } from './describe.ts'
import { EnvFiles } from './env-files.ts'
import { interpret } from './interpret.ts'
import { isFromFrontmatter, keyOf, matchingHooks } from './match.ts'
import { merge } from './merge.ts'
import { timeoutMsOf } from './timeouts.ts'
import type { Answer, HookRun, HookServices, HookVerdict, Invocation, Occasion, Reply } from './types.ts'

type Result = NonNullable<HookRun['result']>

const MAX_TEXT = 10_000
const PREVIEW = 2000
/** An async Stop hook starts as a headless run ends. This is long enough for one that logs or notifies. */
const CLOSING_GRACE_MS = 500

export class HookRunner {
  private readonly history = new Map<unknown, { runs: number; last?: HookRun }>()
  /** The `once` hooks that have had their run. */
  private readonly spent = new Set<unknown>()
  private readonly background = new Set<Promise<unknown>>()
  private readonly closing = new AbortController()
  private readonly envFiles: EnvFiles
  /** Part of each id and file name, so that those made after a resume differ from the earlier ones. */
  private readonly stamp = Date.now().toString(36)
  private serial = 0

  constructor(private readonly services: HookServices) {
    this.envFiles = new EnvFiles(() => services.outputDir())
    setMaxListeners(0, this.closing.signal)
  }

  matching(occasion: Occasion): Hook[] {
    return matchingHooks(occasion).filter((hook) => !(hook.once && this.spent.has(keyOf(hook))))
  }

  async fire(occasion: Occasion): Promise<HookVerdict> {
    const hooks = this.matching(occasion)
    if (hooks.length === 0) return merge([])
    const { services } = this
    const { directory, log, signal, subject } = occasion
    const input = occasion.input()
    if (signal) setMaxListeners(0, signal)
    let updatedInput: HookVerdict['updatedInput']
    const running = hooks.map(async (hook): Promise<Answer[]> => {
      const invocation = {
        hook,
        input,
        directory,
        log,
        signal,
        services,
        timeoutMs: timeoutMsOf(hook, hooks, services.env()),
      }
      if (isDetached(hook, services)) return this.runInBackground(invocation, subject)
      const { answer } = await this.run(invocation, subject)
      if (answer.systemMessage) services.warn(answer.systemMessage)
      // The last to finish wins.
      updatedInput = answer.updatedInput ?? updatedInput
      return [answer]
    })
    return { ...merge((await Promise.all(running)).flat()), updatedInput }
  }

  stats(hook: Hook): { runs: number; last?: HookRun } {
    return this.history.get(keyOf(hook)) ?? { runs: 0 }
  }

  /** A script to run before each shell command, if hooks have written one. */
  envFile(): string | undefined {
    return this.envFiles.combined
  }

  /** Gives the hooks that still run in the background a moment, and then ends them. */
  async close(): Promise<void> {
    await within(Promise.all(this.background), CLOSING_GRACE_MS)
    this.closing.abort()
    await Promise.all(this.background)
  }

  private async run(invocation: Invocation, subject?: string): Promise<{ answer: Answer; reply: Reply }> {
    const { hook } = invocation
    const { event, handler, statusMessage, origin } = hook
    const record: HookRun = {
      id: this.nextId(),
      event,
      label: describeHandler(handler),
      subject,
      statusMessage,
      origin,
    }
    const stats = this.stats(hook)
    stats.runs++
    this.history.set(keyOf(hook), stats)
    this.services.onRun(record)

    const started = performance.now()
    const reply = await this.replyOf(invocation)
    const answer = this.capped(interpret(reply, invocation))
    stats.last = { ...record, result: resultOf(hook, reply, answer, performance.now() - started) }
    this.services.onRun(stats.last)
    if (isSpentBy(hook, reply)) this.spent.add(keyOf(hook))
    if (answer.failure) this.services.warn(answer.failure)
    return { answer, reply }
  }

  private async replyOf(invocation: Invocation): Promise<Reply> {
    const { handler, event } = invocation.hook
    try {
      if (handler.type !== 'command') return await (await import('./handlers.ts')).runHandler(handler, invocation)
      if (!HOOK_EVENTS[event].setsEnv) return await runCommand(handler, invocation)
      // Where nothing can be written, the hook still runs.
      const envFile = attempt(() => this.envFiles.fileFor(keyOf(invocation.hook)))
      const reply = await runCommand(handler, { ...invocation, envFile })
      this.envFiles.combine()
      return reply
    } catch (error) {
      return { ending: 'unavailable', code: 127, stdout: '', stderr: messageOf(error) }
    }
  }

  /** Such a hook outlives the turn and decides nothing. What it has to say reaches the model later. */
  private runInBackground(invocation: Invocation, subject?: string): [] {
    const { hook } = invocation
    const running = this.run({ ...invocation, signal: this.closing.signal }, subject).then(({ answer, reply }) => {
      this.background.delete(running)
      if (reply.ending === 'cancelled') return
      const wakes = hook.handler.type === 'command' && hook.handler.asyncRewake === true && reply.code === 2
      const alarm = wakes && `${describeHook(hook)} reports: ${this.cap(reply.stderr.trim() || reply.stdout.trim())}`
      const text = [alarm, ...answer.context, answer.systemMessage].filter(Boolean).join('\n')
      if (text) this.services.deliver(text, wakes)
      if (answer.block && !wakes)
        this.services.warn(`${describeHook(hook)} objected, but an async hook cannot block: ${answer.block}`)
    })
    this.background.add(running)
    return []
  }

  private capped(answer: Answer): Answer {
    const { block, systemMessage, context } = answer
    return {
      ...answer,
      block: block && this.cap(block),
      systemMessage: systemMessage && this.cap(systemMessage),
      context: context.map((text) => this.cap(text)),
    }
  }

  private cap(text: string): string {
    if (text.length <= MAX_TEXT) return text
    try {
      const file = join(this.services.outputDir(), `${this.nextId()}.txt`)
      writeFileSync(file, text)
      return `${headAndTail(text, PREVIEW)}\n[The hook's whole output is in ${file}]`
    } catch {
      return headAndTail(text, MAX_TEXT)
    }
  }

  private nextId(): string {
    return `hook-${this.stamp}-${++this.serial}`
  }
}

/** `once` is for frontmatter alone, and a run that refused or failed does not count. */
function isSpentBy(hook: Hook, { ending, code }: Reply): boolean {
  return hook.once === true && isFromFrontmatter(hook) && ending === 'answered' && code === 0
}

/** Whether it runs in the background. It does not if the run would end before it could have its effect. */
function isDetached({ handler, event }: Hook, { singleTask }: HookServices): boolean {
  if (handler.type !== 'command' || event === 'SessionEnd') return false
  return handler.asyncRewake ? !singleTask : handler.async === true
}

function resultOf({ handler }: Hook, reply: Reply, answer: Answer, durationMs: number): Result {
  return {
    verdict: verdictOf(reply, answer),
    durationMs: Math.round(durationMs),
    exitCode: handler.type === 'command' ? reply.code : undefined,
    stdout: headAndTail(reply.stdout, MAX_TEXT),
    stderr: headAndTail(reply.stderr, MAX_TEXT),
  }
}

function verdictOf({ ending }: Reply, { halt, block, failure, permission }: Answer): Result['verdict'] {
  if (ending === 'timeout' || ending === 'cancelled') return ending
  if (ending === 'unavailable') return 'error'
  if (halt !== undefined) return 'halt'
  if (block !== undefined) return 'block'
  return failure ? 'error' : (permission?.behavior ?? 'ok')
}
