// An editor: the official client, connected to `reins acp`.
import { once } from 'node:events'
import { Readable, Writable } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import type { Script, World } from '../support/index.ts'

export async function startEditor(world: World, script: Script = [], args: string[] = []) {
  const model = await world.serve(script)
  const child = world.spawn(['acp', ...args], { env: model.env, cwd: '..' })
  const updates: acp.SessionUpdate[] = []
  const questions: acp.RequestPermissionRequest[] = []
  /** The start of the name of each option to choose. A question beyond them stays open. */
  const answers: string[] = []
  const { agent } = acp
    .client({ name: 'editor' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => {
      questions.push(params)
      const name = answers.shift()
      const option = params.options.find((each) => name && each.name.startsWith(name))
      return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : new Promise(() => {})
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)))
  const greeting = await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION })
  const place = { cwd: world.dir, mcpServers: [] }
  const ofKind = (kind: string) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind)
  const promptIn = (sessionId: string, ...parts: (string | acp.ContentBlock)[]) =>
    agent.request('session/prompt', {
      sessionId,
      prompt: parts.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part)),
    })
  return {
    ...{ model, child, agent, greeting, updates, questions, answers, place, ofKind, promptIn },
    said: (kind = 'agent_message_chunk') =>
      ofKind(kind)
        .map(({ content }) => content.text)
        .join(''),
    async open(params = {}) {
      const session = await agent.request('session/new', { ...place, ...params })
      return { ...session, prompt: (...parts) => promptIn(session.sessionId, ...parts) }
    },
    hangUp: () => child.stdin.end() && once(child, 'exit'),
  }
}
