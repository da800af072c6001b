import { expect, test } from '../support/index.ts'
import { BUILT_CLI } from '../support/world.ts'

test.for([
  ['do', ['doctor']],
  ['plugin marketplace up', ['update']],
  ['mcp add name program --sc', ['--scope']],
  ['-p --output-format ', ['text', 'json', 'stream-json']],
  ['-p --allowed', ['--allowedTools', '--allowed-tools']],
])('bash completes `reins %s`', ([line, expected], { world }) => {
  const words = `reins ${line}`.split(' ')
  const script = `reins() { "${process.execPath}" "${BUILT_CLI}" "$@"; }; eval "$(reins completion bash)"
    COMP_WORDS=(${words.map((word) => `'${word}'`).join(' ')}); COMP_CWORD=${words.length - 1}; _reins; echo "\${COMPREPLY[*]}"`
  expect(world.sh(script).trim().split(' ')).toEqual(expected)
  expect(world.homeJson('.claude.json').projects[world.dir].mcpServers).toBeUndefined()
})
