// A program of its own: holds the sandbox runtime and its network proxy for one conversation.
import { fileURLToPath } from 'node:url'
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { rgPath } from '@vscode/ripgrep'
import { messageOf } from '../../base/errors.ts'
import type { FromWarden, Order, ToWarden } from './client.ts'

const programs = {
  ripgrep: { command: rgPath },
  seccomp: { applyPath: fileURLToPath(new URL(`apply-seccomp-${process.arch}`, import.meta.url)) },
}
/** The user is asked about each host once. */
const hosts = new Map<string, Promise<boolean>>()
const awaitedAnswers = new Map<string, (allowed: boolean) => void>()
/** The runtime holds one configuration at a time, so orders take turns. */
let queue = Promise.resolve()

function send(message: FromWarden): void {
  process.send?.(message, () => {})
}

function askHost({ host }: { host: string }): Promise<boolean> {
  const answer =
    hosts.get(host) ??
    new Promise<boolean>((resolve) => {
      awaitedAnswers.set(host, resolve)
      send({ type: 'host', host })
    })
  hosts.set(host, answer)
  return answer
}

async function carryOut(order: Order): Promise<string> {
  if (order.type === 'release') {
    SandboxManager.cleanupAfterCommand()
    return ''
  }
  const config = { ...order.config, ...programs }
  if (SandboxManager.isSandboxingEnabled()) SandboxManager.updateConfig(config)
  else await SandboxManager.initialize(config, askHost)
  return SandboxManager.wrapWithSandbox(order.commandLine)
}

process.on('message', (message: ToWarden) => {
  if (message.type === 'host') return awaitedAnswers.get(message.host)?.(message.allowed)
  const { id } = message
  queue = queue
    .then(() => carryOut(message))
    .then(
      (text) => send({ type: 'done', id, text }),
      (error) => send({ type: 'failed', id, text: messageOf(error) }),
    )
})

process.on('disconnect', () => SandboxManager.reset().finally(() => process.exit()))
