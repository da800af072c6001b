// Claude Code, and Reins, which takes the same flags and files.
import { randomUUID } from 'node:crypto'
import { parseArgs } from 'node:util'
import { mcpServer } from '../../test/support/config.ts'
import { agent, bash, call, edit, read } from '../../test/support/model/steps.ts'
import type { Agent } from '../types.ts'
import { anthropicEnv, jsonLines, MODEL, optional } from './common.ts'

const ALLOWED = ['Bash', 'Read', 'Edit', 'mcp__s']
const FLAGS = ['--model', MODEL, '--allowedTools', ALLOWED.join()]

export const claude: Agent = {
  headless: (_, url, extra, prompt = 'go') => ({ args: ['-p', prompt, ...FLAGS, ...extra], env: anthropicEnv(url) }),
  terminal(world, url, extra, prompt) {
    const state = { ...world.homeJson('.claude.json'), customApiKeyResponses: { approved: ['test-key'] } }
    world.home({ '.claude.json': state })
    // Claude Code's screen would otherwise start in auto mode, whose checks need Anthropic's service.
    return { args: [...optional(prompt), ...FLAGS, '--permission-mode', 'default', ...extra], env: anthropicEnv(url) }
  },
  sdkOptions(args) {
    const { resume, tools } = parseArgs({
      args,
      options: { resume: { type: 'string' }, tools: { type: 'string' } },
    }).values
    return { model: MODEL, allowedTools: ALLOWED, resume, tools: tools?.split(',') }
  },
  readsClaudeSetup: true,
  shell: bash,
  read: (path, limit) => read(path, { limit }),
  edit,
  delegate: (prompt) => agent('general-purpose', prompt),
  search: {
    args: ['--tools', 'Grep,Glob'],
    grep: (pattern) => call('Grep', { pattern, output_mode: 'content' }),
    glob: (pattern) => call('Glob', { pattern }),
  },
  addMcpServer(world) {
    world.files({ '.mcp.json': { mcpServers: { s: mcpServer() } } })
    world.settings({ enableAllProjectMcpServers: true })
    return (text) => call('mcp__s__echo', { text })
  },
  storeConversation(world, turns) {
    const sessionId = randomUUID()
    const reply = { type: 'message', role: 'assistant', model: MODEL, stop_reason: 'end_turn' }
    const usage = { input_tokens: 100, output_tokens: 10 }
    const messages = turns.flatMap(({ prompt, answer }, i) => [
      { role: 'user', content: prompt },
      { ...reply, id: `msg_${i}`, content: [{ type: 'text', text: answer }], usage },
    ])
    const ids = messages.map(() => randomUUID())
    const entries = messages.map((message, i) => ({
      type: message.role,
      uuid: ids[i],
      parentUuid: ids[i - 1] ?? null,
      isSidechain: false,
      sessionId,
      cwd: world.dir,
      timestamp: new Date(Date.now() - messages.length + i).toISOString(),
      message,
    }))
    world.home({
      [`.claude/projects/${world.dir.replace(/[^a-zA-Z0-9]/g, '-')}/${sessionId}.jsonl`]: jsonLines(entries),
    })
    return ['--resume', sessionId]
  },
}
