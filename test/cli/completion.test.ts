import { describe } from 'vitest'
import { expect, test, type World } from '../support/index.ts'
import { isInstalled } from '../support/machine.ts'
import { Terminal } from '../support/terminal.ts'
import { BUILT_CLI } from '../support/world.ts'

const SHELLS = [
  { shell: ['bash', '--norc'], setUp: 'eval "$(reins completion bash)"' },
  { shell: ['zsh', '-f'], setUp: 'autoload compinit; compinit -u -D; eval "$(reins completion zsh)"' },
  { shell: ['fish', '--no-config'], setUp: 'set fish_autosuggestion_enabled 0; reins completion fish | source' },
]
const LINES = [
  ['do', 'doctor'],
  ['plugins marketplace up', 'plugins marketplace update'],
  ['mcp add name program --sc', 'mcp add name program --scope'],
  ['-p --output-format st', '-p --output-format stream-json'],
  ['new sk', 'new skill'],
  ['test ', 'test guards.yaml'],
]

function installReins(world: World) {
  world.home({ 'bin/reins': `#!/bin/sh\nexec "${process.execPath}" "${BUILT_CLI}" "$@"\n` })
  world.sh('chmod +x ~/bin/reins')
  return { PATH: `${world.homePath('bin')}:${process.env.PATH}` }
}

describe.concurrent('Tab', () => {
  for (const { shell, setUp } of SHELLS)
    test.skipIf(!isInstalled(shell[0]))(
      `completes commands, flags, values and files in ${shell[0]}`,
      async ({ world }) => {
        world.files({ 'checks/guards.yaml': '' })
        world.cli = shell
        const terminal = new Terminal(world, [], { env: installReins(world), cwd: 'checks', columns: 200 })
        terminal.type(`${setUp}; printf 'set %s\\n' up\r`)
        await terminal.waitFor(/^set up$/m)
        for (const [typed, completed] of LINES) {
          terminal.type(`reins ${typed}\t`)
          await terminal.waitFor(`reins ${completed}`)
          terminal.press('ctrl+u')
        }
        expect(world.homeJson('.claude.json').projects[world.dir].mcpServers).toBeUndefined()
        terminal.kill('SIGHUP')
      },
    )
})
