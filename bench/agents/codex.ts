import { randomUUID } from 'node:crypto'
import { call } from '../../test/support/model/steps.ts'
import type { World } from '../../test/support/world.ts'
import type { Agent } from '../types.ts'
import { jsonLines, optional } from './common.ts'

const FLAGS = ['--sandbox', 'danger-full-access']

const config = (world: World, url: string): string => `check_for_update_on_startup = false
model = "local"
model_provider = "local"
[analytics]
enabled = false
[model_providers.local]
name = "local"
base_url = "${url}/v1"
wire_api = "responses"
[projects."${world.dir}"]
trust_level = "trusted"
`

const message = (role: string, type: string, text: string) => ({
  type: 'response_item',
  payload: { type: 'message', role, content: [{ type, text }] },
})

export const codex: Agent = {
  headless(world, url, extra, prompt = 'go') {
    world.home({ '.codex/config.toml': config(world, url) })
    return { args: ['exec', ...FLAGS, ...extra, prompt] }
  },
  terminal(world, url, extra, prompt) {
    world.home({ '.codex/config.toml': config(world, url) })
    return { args: [...FLAGS, ...extra, ...optional(prompt)] }
  },
  shell: (cmd) => call('exec_command', { cmd, login: false }),
  storeConversation(world, turns) {
    const id = randomUUID()
    const timestamp = '2026-01-01T00:00:00.000Z'
    const origin = { originator: 'codex_exec', cli_version: '0.0.0', source: 'exec', model_provider: 'local' }
    const entries = [
      { type: 'session_meta', payload: { id, timestamp, cwd: world.dir, ...origin } },
      ...turns.flatMap(({ prompt, answer }) => [
        message('user', 'input_text', prompt),
        message('assistant', 'output_text', answer),
      ]),
    ]
    const file = `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`
    world.home({ [file]: jsonLines(entries.map((entry) => ({ timestamp, ...entry }))) })
    return ['resume', id]
  },
}
