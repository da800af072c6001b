// Claude Code, and Reins, which takes the same flags and files.
import { randomUUID } from 'node:crypto'
import { parseArgs } from 'node:util'
import { mcpServer } from '../../test/support/config.ts'
import { agent, bash, call, edit, read } from '../../test/support/model/steps.ts'
import type { Agent, Turn } from '../types.ts'
import { anthropicEnv, jsonLines, MODEL, optional } from './common.ts'

const USAGE = { input_tokens: 100, output_tokens: 10 }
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
  shell: (command, description) => bash(command, { description }),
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
    const bodies = turns.flatMap(entriesOf)
    const ids = bodies.map(() => randomUUID())
    const entries = bodies.map((body, i) => ({
      uuid: ids[i],
      parentUuid: ids[i - 1] ?? null,
      isSidechain: false,
      sessionId,
      cwd: world.dir,
      timestamp: new Date(Date.now() - bodies.length + i).toISOString(),
      ...body,
    }))
    world.home({
      [`.claude/projects/${world.dir.replace(/[^a-zA-Z0-9]/g, '-')}/${sessionId}.jsonl`]: jsonLines(entries),
    })
    return ['--resume', sessionId]
  },
}

function entriesOf({ prompt, answer, output, followsSummary }: Turn, i: number): object[] {
  const user = (content: unknown, more?: object) => ({ type: 'user', message: { role: 'user', content }, ...more })
  const reply = (id: string, block: object, stop_reason: string) => ({
    type: 'assistant',
    message: { type: 'message', role: 'assistant', model: MODEL, id, content: [block], stop_reason, usage: USAGE },
  })
  const summary = [
    {
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      compactMetadata: { trigger: 'auto', preTokens: 1 },
    },
    user('A summary.', { isCompactSummary: true }),
  ]
  const id = `toolu_${i}`
  const command = [
    reply(`msg_call_${i}`, { type: 'tool_use', id, name: 'Bash', input: { command: 'cat notes' } }, 'tool_use'),
    user([{ type: 'tool_result', tool_use_id: id, content: output }], {
      toolUseResult: { stdout: output, stderr: '' },
    }),
  ]
  return [
    ...(followsSummary ? summary : []),
    user(prompt),
    ...(output ? command : []),
    reply(`msg_${i}`, { type: 'text', text: answer }, 'end_turn'),
  ]
}
