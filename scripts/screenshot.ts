// Makes docs/screenshot.svg: the built program in a real pseudo-terminal, on a small project and a scripted model.
// Run it with: npm run build && npx tsx scripts/screenshot.ts
import { writeFileSync } from 'node:fs'
import { bash, call, edit, read, say, together } from '../test/support/model/steps.ts'
import { Terminal } from '../test/support/terminal.ts'
import { World } from '../test/support/world.ts'
import { BACKGROUND, svgOf } from './screenshot.svg.ts'

const SOURCE = `export function total(items, discount) {
  const sum = items.reduce((sum, item) => sum + item.cents, 0)
  return Math.floor(sum * (1 - discount))
}
`
const CHECK = `import { total } from './src/cart.js'
const cents = total([{ cents: 999 }], 0.1) + total([{ cents: 1995 }], 0.3)
console.log(cents === 2296 ? 'ok 1 - rounds to the nearest cent' : 'not ok 1 - expected 2296, got ' + cents)
process.exitCode = Number(cents !== 2296)
`
const FOLDER = 'shop'

const world = new World()
try {
  world.home({
    [`${FOLDER}/package.json`]: { type: 'module', scripts: { test: 'node check.js' } },
    [`${FOLDER}/.npmrc`]: 'loglevel=silent\nupdate-notifier=false\n',
    [`${FOLDER}/check.js`]: CHECK,
    [`${FOLDER}/src/cart.js`]: SOURCE,
    '.claude/settings.json': { permissions: { allow: ['Bash(npm test)', 'Edit'], ask: ['Bash(git push *)'] } },
  })
  const model = await world.serve([
    bash('npm test'),
    together(call('Grep', { pattern: 'function total' }), read('src/cart.js')),
    together(
      say('`total` rounds down, so a discount can cost the shop a cent.'),
      edit('src/cart.js', 'floor', 'round'),
    ),
    bash('npm test'),
    bash('npm test && git push origin main'),
  ])
  const terminal = new Terminal(world, [], {
    cwd: world.homePath(FOLDER),
    env: { ...model.env, COLORTERM: 'truecolor' },
    columns: 92,
    rows: 42,
  })
  // The emulator leaves it to its host to say what the background is.
  terminal.emulator.parser.registerOscHandler(11, () => {
    terminal.type(`\x1b]11;${BACKGROUND}\x07`)
    return true
  })
  await terminal.waitFor('? for shortcuts')
  await terminal.submit('the cart test fails: fix it and push')
  await terminal.waitFor('esc refuse')
  if (terminal.screen.includes(world.root)) throw new Error('The screen shows a path of this machine.')
  writeFileSync(new URL('../docs/screenshot.svg', import.meta.url), svgOf(terminal.emulator))
} finally {
  await world.dispose()
}
