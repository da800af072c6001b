// Stop: after edits, the agent is sent back once if the tests fail. If they fail again, the user is told.
import { existsSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { event, object, untestedMarker } from './lib/hook.mjs'
import { failureOf, nearest, textOf } from './lib/project.mjs'

const find = (name) => nearest(event.cwd, name)

/** Each is a file, what it must hold, and the command to run beside it. */
const SUITES = [
  ['package.json', /"test"\s*:\s*"(?!echo \\"Error: no test)/, ['npm', 'test']],
  ['Cargo.toml', /^/, ['cargo', 'test', '--quiet']],
  ['go.mod', /^/, ['go', 'test', './...']],
  ['pytest.ini', /^/, [find('.venv/bin/pytest') ?? 'pytest', '-q']],
  ['pyproject.toml', /pytest/, [find('.venv/bin/pytest') ?? 'pytest', '-q']],
]

if (existsSync(untestedMarker())) {
  const [manifest, , command] = SUITES.find(([name, sign]) => find(name) && sign.test(textOf(find(name)))) ?? []
  const failure = command && failureOf(command, dirname(find(manifest)))
  if (failure && !event.stop_hook_active)
    object(`${failure}\n\nFix what your change broke, or say why it is not yours.`)
  rmSync(untestedMarker(), { force: true })
  if (failure) console.log(JSON.stringify({ systemMessage: `The tests still fail: ${command.join(' ')}` }))
}
