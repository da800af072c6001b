import { randomUUID } from 'node:crypto'
import { call } from '../../test/support/model/steps.ts'
import type { World } from '../../test/support/world.ts'
import type { Agent, Launch } from '../types.ts'
import { anthropicEnv, jsonLines, MODEL, optional, PATH_WITH_RIPGREP } from './common.ts'

function launch(world: World, url: string, args: string[]): Launch {
  world.home({ '.pi/agent/models.json': { providers: { anthropic: { baseUrl: url } } } })
  return {
    args: ['--provider', 'anthropic', '--model', MODEL, ...args],
    env: { ...anthropicEnv(url), PI_OFFLINE: '1', PATH: PATH_WITH_RIPGREP },
  }
}

export const pi: Agent = {
  headless: (world, url, extra, prompt = 'go') => launch(world, url, [...extra, '-p', prompt]),
  terminal: (world, url, extra, prompt) => launch(world, url, [...extra, ...optional(prompt)]),
  shell: (command) => call('bash', { command }),
  read: (path, limit) => call('read', { path, limit }),
  edit: (path, oldText, newText) => call('edit', { path, edits: [{ oldText, newText }] }),
  search: {
    args: ['--tools', 'grep,find'],
    grep: (pattern) => call('grep', { pattern }),
    glob: (pattern) => call('find', { pattern }),
  },
  storeConversation(world, turns) {
    const timestamp = new Date().toISOString()
    const counts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
    const usage = { ...counts, input: 100, totalTokens: 100, cost: { ...counts, total: 0 } }
    const reply = { api: 'anthropic-messages', provider: 'anthropic', model: MODEL, stopReason: 'stop', usage }
    const entries = turns
      .flatMap(({ prompt, answer }) => [
        { role: 'user', content: [{ type: 'text', text: prompt }] },
        { role: 'assistant', content: [{ type: 'text', text: answer }], ...reply },
      ])
      .map((message, i) => ({ type: 'message', id: `e${i}`, parentId: i ? `e${i - 1}` : null, timestamp, message }))
    const header = { type: 'session', version: 3, id: randomUUID(), timestamp, cwd: world.dir }
    world.home({ 'past.jsonl': jsonLines([header, ...entries]) })
    return ['--session', world.homePath('past.jsonl')]
  },
}
