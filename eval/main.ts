// Gives small tasks to agents that share one real model. docs/eval.md gives the method.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Command, Option } from 'commander'
import { addEntrant, parseCount } from '../bench/arguments.ts'
import type { Entrant } from '../bench/measure.ts'
import { messageOf } from '../src/base/errors.ts'
import { BUILT_CLI } from '../test/support/world.ts'
import { type Attempt, attempt, type Conditions, confined } from './attempt.ts'
import { hostModel } from './host.ts'
import { markdownTable, verdict } from './report.ts'
import { TASKS } from './tasks.ts'

type Options = Omit<Conditions, 'url' | 'folder'> & { url?: string; only?: string[]; set?: string; json?: boolean }

const APIS = ['anthropic', 'chat', 'responses', 'gemini']

const command = new Command('npm run eval --')
  .argument('[name=path...]', 'the agents to try (default: the built Reins)', addEntrant)
  .requiredOption('--model <name>', 'the model, as Reins names it, or as the server at --url does')
  .option('--url <address>', 'a server that the agents speak to in their own formats; its key goes in EVAL_API_KEY')
  .addOption(new Option('--api <format>', 'what Reins speaks to that server').choices(APIS).default('anthropic'))
  .option('--only <text...>', 'only tasks whose name contains this')
  .addOption(new Option('--set <name>', 'only the tasks to tune on, or the others').choices(['tuning', 'held-out']))
  .option('--seconds <count>', 'the time for one task', parseCount, 600)
  .option('--reply-tokens <count>', 'the longest reply from the server at --url, for a model that rambles', parseCount)
  .option('--no-sandbox', "let the model's commands write anywhere: for a throwaway container only")
  .option('--json', 'print every attempt as JSON')
  .parse()
const { only, set, json, url, ...options } = command.opts<Options>()
const entrants: Entrant[] = command.args.length ? command.processedArgs[0] : addEntrant(`reins=${BUILT_CLI}`)
const tasks = TASKS.filter(({ name }) => only?.some((text) => name.includes(text)) ?? true).filter(
  ({ heldOut }) => !set || set === (heldOut ? 'held-out' : 'tuning'),
)

if (tasks.length === 0) command.error(`The tasks are:\n${TASKS.map(({ name }) => `  ${name}`).join('\n')}`)
const [bwrap, ...probe] = confined(['true'], tmpdir())
if (options.sandbox && spawnSync(bwrap, probe).status !== 0)
  command.error(
    'The model gets a shell, so this needs a working bubblewrap. In a throwaway container, add --no-sandbox.',
  )

const server = url
  ? { url: url.replace(/(\/v1)?\/*$/, ''), close() {} }
  : await hostModel(options.model).catch((error) => command.error(messageOf(error)))
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'eval-')))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))
const conditions = { ...options, folder: join(scratch, 'task'), url: server.url, key: process.env.EVAL_API_KEY }
const attempts: Attempt[] = []
for (const entrant of entrants)
  for (const task of tasks) {
    const result = await attempt(task, entrant, conditions)
    // A wrong key or a server that is down must not pass for a low score.
    if (result.requests === 0) command.error(`${entrant.name} asked the model nothing: ${result.said}`)
    if (result.input === 0 && result.faults[0]) command.error(`The model gave no answer: ${result.faults[0]}`)
    console.error(`${entrant.name}: ${task.name}: ${verdict(result)}`)
    attempts.push(result)
  }
server.close()
console.log(json ? JSON.stringify(attempts, null, 2) : markdownTable(attempts))
