import { mcpServer } from '../../test/support/config.ts'
import { call } from '../../test/support/model/steps.ts'
import type { World } from '../../test/support/world.ts'
import type { Agent, Launch } from '../types.ts'
import { MODEL, PATH_WITH_RIPGREP } from './common.ts'

function launch(world: World, url: string, args: string[]): Launch {
  const provider = { anthropic: { options: { baseURL: `${url}/v1` } } }
  world.files({ 'opencode.json': { autoupdate: false, provider } })
  const offline = { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' }
  return {
    args: [...args, '--pure', '-m', `anthropic/${MODEL}`],
    env: { ...offline, ANTHROPIC_API_KEY: 'test-key', PWD: world.dir, PATH: PATH_WITH_RIPGREP },
  }
}

export const opencode: Agent = {
  headless: (world, url, extra, prompt = 'go') => launch(world, url, ['run', '--title', 't', ...extra, prompt]),
  terminal: (world, url, extra, prompt) => launch(world, url, [...extra, ...(prompt ? ['--prompt', prompt] : [])]),
  shell: (command, description = 'run') => call('bash', { command, description }),
  read: (filePath, limit) => call('read', { filePath, limit }),
  edit: (filePath, oldString, newString) => call('edit', { filePath, oldString, newString }),
  delegate: (prompt) => call('task', { subagent_type: 'general', description: 'delegated work', prompt }),
  search: { args: [], grep: (pattern) => call('grep', { pattern }), glob: (pattern) => call('glob', { pattern }) },
  addMcpServer(world) {
    const { command, args } = mcpServer()
    world.home({ '.config/opencode/opencode.json': { mcp: { s: { type: 'local', command: [command, ...args] } } } })
    return (text) => call('s_echo', { text })
  },
}
