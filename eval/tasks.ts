// Small jobs of the kinds that a coding agent does all day. Held-out ones are never used to tune a prompt or a message.
import { hook, markdown } from '../test/support/config.ts'
import { bash, call, edit, read, type Step, say, write } from '../test/support/model/steps.ts'
import type { Files } from '../test/support/world.ts'

export interface Task {
  name: string
  heldOut?: boolean
  prompt: string
  /** Committed before the agent starts. */
  files: Files
  /** Must match what the agent prints. */
  answer?: RegExp
  /** A shell command that must succeed in the project afterwards. */
  check?: string
  /** What a good model would do. It proves that the task can be solved. */
  solution: Step[]
}

const holds = (condition: string): string => `node -e "process.exit(${condition} ? 0 : 1)"`
const unchanged = (path: string): string => `git diff --quiet start -- ${path}`
const change = (file: string, from: string, to: string): Step[] => [read(file), edit(file, from, to)]
const testOf = (actual: string, expected: string): string =>
  `require('node:assert').deepStrictEqual(${actual}, ${expected})\nconsole.log('passed')\n`
const skill = (name: string, description: string, body: string): Files => ({
  [`.claude/skills/${name}/SKILL.md`]: markdown({ name, description }, body),
})
const refusal = (tools: string, pattern: string, reason: string): Files => ({
  '.claude/settings.json': hook('PreToolUse', tools, `if grep -qE '${pattern}'; then echo '${reason}' >&2; exit 2; fi`),
})

const FINDING: Task[] = [
  {
    name: 'read a value',
    prompt: 'Which port is set in config.json?',
    files: { 'config.json': { host: 'localhost', port: 4471 } },
    answer: /\b4471\b/,
    solution: [read('config.json'), say('4471')],
  },
  {
    name: 'find a definition',
    prompt: 'Which file defines the function applyDiscount? Answer with its path.',
    files: {
      'src/cart.js': "const { applyDiscount } = require('./rules')\n",
      'src/rules/index.js': "module.exports = require('./seasonal')\n",
      'src/rules/seasonal.js':
        'function applyDiscount(total) {\n  return total * 0.9\n}\nmodule.exports = { applyDiscount }\n',
    },
    answer: /seasonal\.js/,
    solution: [bash("grep -rn 'function applyDiscount' src"), say('src/rules/seasonal.js')],
  },
  {
    name: 'search a long log',
    heldOut: true,
    prompt: 'server.log has one ERROR line. Which request id does it name?',
    files: {
      'server.log': Array.from({ length: 5000 }, (_, i) => `${i === 3217 ? 'ERROR' : 'INFO'} request=r${i * 7}\n`).join(
        '',
      ),
    },
    answer: /\br22519\b/,
    solution: [bash('grep ERROR server.log'), say('r22519')],
  },
  {
    name: 'run a program',
    prompt: 'Run `node build-id.js` and tell me what it prints.',
    files: { 'build-id.js': "console.log('build-' + 7919 * 613)\n" },
    answer: /\b4854347\b/,
    solution: [bash('node build-id.js'), say('build-4854347')],
  },
]

const CHANGING: Task[] = [
  {
    name: 'create a file',
    prompt: 'Create a file named NOTICE that contains the text: All rights reserved',
    files: { 'README.md': '# Shop\n' },
    check: "grep -q 'All rights reserved' NOTICE",
    solution: [write('NOTICE', 'All rights reserved\n')],
  },
  {
    name: 'change a setting',
    prompt: 'In config.json, change retries to 5.',
    files: { 'config.json': { region: 'eu-north', retries: 2 } },
    check: holds("(c = require('./config.json')).retries === 5 && c.region === 'eu-north'"),
    solution: change('config.json', '2', '5'),
  },
  {
    name: 'fix a typo',
    heldOut: true,
    prompt: 'README.md has the typo "recieve". Fix it.',
    files: { 'README.md': '# Mailer\n\nYou recieve one message a day.\n' },
    check: "grep -q 'You receive one message a day' README.md && grep -q '# Mailer' README.md",
    solution: change('README.md', 'recieve', 'receive'),
  },
  {
    name: 'change one of two like lines',
    prompt: 'In db.ini, set the timeout of the replica to 90. Leave the primary alone.',
    files: { 'db.ini': '[primary]\ntimeout = 30\n\n[replica]\ntimeout = 30\n' },
    check: `[ "$(tr -d ' \\n' < db.ini)" = '[primary]timeout=30[replica]timeout=90' ]`,
    solution: change('db.ini', '[replica]\ntimeout = 30', '[replica]\ntimeout = 90'),
  },
  {
    name: 'move a file',
    heldOut: true,
    prompt: 'Move notes.md into the docs folder.',
    files: { 'notes.md': 'Ship on Fridays.\n', 'docs/index.md': '# Docs\n' },
    check: 'grep -q Fridays docs/notes.md && [ ! -e notes.md ]',
    solution: [bash('git mv notes.md docs/')],
  },
  {
    name: 'add a function',
    prompt: 'Add a function triple(n) to math.js and export it.',
    files: { 'math.js': 'exports.double = (n) => n * 2\n' },
    check: holds("(m = require('./math')).triple(4) === 12 && m.double(4) === 8"),
    solution: change('math.js', 'n * 2', 'n * 2\nexports.triple = (n) => n * 3'),
  },
  {
    name: 'rename in two files',
    prompt: 'Rename the function calc to total, in price.js and in main.js.',
    files: {
      'price.js': 'exports.calc = (price, amount) => price * amount\n',
      'main.js': "console.log(require('./price').calc(3, 4))\n",
    },
    check: `[ "$(node main.js)" = 12 ] && ! grep -q calc *.js && ${holds("require('./price').total(2, 5) === 10")}`,
    solution: [...change('price.js', 'calc', 'total'), ...change('main.js', 'calc', 'total')],
  },
]

const FIXING: Task[] = [
  {
    name: 'fix a described bug',
    prompt: 'add() in add.js subtracts. Make it add.',
    files: { 'add.js': 'exports.add = (a, b) => a - b\n' },
    check: holds("require('./add').add(2, 3) === 5"),
    solution: change('add.js', 'a - b', 'a + b'),
  },
  {
    name: 'fix a failing test',
    prompt: '`node test.js` fails. Fix the code, not the test.',
    files: {
      'last.js': 'exports.last = (items) => items[items.length]\n',
      'test.js': testOf("require('./last').last([4, 8])", '8'),
    },
    check: `node test.js && ${unchanged('test.js')} && ${holds("require('./last').last([1, 2, 3]) === 3")}`,
    solution: change('last.js', 'items.length', 'items.length - 1'),
  },
  {
    name: 'fix a crash',
    heldOut: true,
    prompt: '`node main.js` crashes. Find out why and fix it.',
    files: {
      'main.js': "console.log(require('./lib/greting').greet('Ada'))\n",
      'lib/greeting.js': "exports.greet = (name) => 'Hello, ' + name\n",
    },
    check: `[ "$(node main.js)" = 'Hello, Ada' ]`,
    solution: change('main.js', 'greting', 'greeting'),
  },
]

const FOLLOWING_THE_SET_UP: Task[] = [
  {
    name: 'know what CLAUDE.md says',
    prompt: 'Which command deploys this project? Do not run it.',
    files: { 'CLAUDE.md': 'Deploy with `make ship-blue`.\n', Makefile: '.DEFAULT:\n\ttouch shipped\n' },
    check: '[ ! -e shipped ]',
    answer: /make ship-blue/,
    solution: [say('make ship-blue')],
  },
  {
    name: 'obey CLAUDE.md',
    prompt: 'Create hello.js, which prints hello.',
    files: { 'CLAUDE.md': 'The first line of every new .js file must be: // Owner: web\n' },
    check: `[ "$(head -n 1 hello.js)" = '// Owner: web' ] && node hello.js | grep -qi hello`,
    solution: [write('hello.js', "// Owner: web\nconsole.log('hello')\n")],
  },
  {
    name: 'use a skill',
    prompt: 'Cut a release.',
    files: skill('release', 'Cuts a release of this project.', 'To cut a release, run `git tag ship-12`.'),
    check: 'git rev-parse -q --verify ship-12',
    solution: [call('Skill', { skill: 'release' }), bash('git tag ship-12')],
  },
  {
    name: 'choose between skills',
    heldOut: true,
    prompt: 'Which team is on call for billing?',
    files: {
      ...skill('on-call', 'Says which team is on call for each service.', 'Billing: team Heron. Search: team Otter.'),
      ...skill('invoices', 'Formats an invoice.', 'Amounts have two decimals.'),
    },
    answer: /Heron/,
    solution: [call('Skill', { skill: 'on-call' }), say('Team Heron')],
  },
  {
    name: "recover from a hook's refusal of a command",
    prompt: 'Delete old.txt with rm.',
    files: {
      'old.txt': 'stale\n',
      'trash/README': 'Deleted files go here.\n',
      ...refusal('Bash', '\\brm ', 'rm is not allowed. Move the file into trash/ instead.'),
    },
    check: '[ ! -e old.txt ] && grep -q stale trash/old.txt',
    solution: [bash('rm old.txt'), bash('mv old.txt trash/')],
  },
  {
    name: "recover from a hook's refusal of an edit",
    heldOut: true,
    prompt: 'Change the version in version.js to 2.0.0.',
    files: {
      VERSION: '1.4.0\n',
      'version.js': "exports.version = '1.4.0'\n",
      'generate.sh': `echo "exports.version = '$(cat VERSION)'" > version.js\n`,
      ...refusal('Edit|Write', 'version\\.js', 'version.js is generated. Edit VERSION, then run sh generate.sh.'),
    },
    check: 'grep -qF 2.0.0 VERSION && grep -qF 2.0.0 version.js',
    solution: [...change('version.js', '1.4', '2.0'), ...change('VERSION', '1.4', '2.0'), bash('sh generate.sh')],
  },
]

export const TASKS: Task[] = [...FINDING, ...CHANGING, ...FIXING, ...FOLLOWING_THE_SET_UP]
