// Gives small tasks to agents that share one real model. docs/eval.md gives the method.
import { spawnSync } from 'node:child_process'
import { tmpdir } from 'node:os'
import { Command, Option } from 'commander'
import { addEntrant, parseCount } from '../bench/arguments.ts'
import type { Entrant } from '../bench/measure.ts'
import { BUILT_CLI } from '../test/support/world.ts'
import { type Attempt, attempt, type Conditions, confined } from './attempt.ts'
import { markdownTable, verdict } from './report.ts'
import { TASKS } from './tasks.ts'

const APIS = ['anthropic', 'chat', 'responses', 'gemini']

const command = new Command('npm run eval --')
  .argument('[name=path...]', 'the agents to try (default: the built Reins)', addEntrant)
  .requiredOption('--url <address>', "the model's server; its key, if any, goes in EVAL_API_KEY")
  .requiredOption('--model <id>', 'the model, as that server names it')
  .addOption(new Option('--api <format>', 'the wire format that Reins speaks').choices(APIS).default('anthropic'))
  .option('--only <text...>', 'only tasks whose name contains this')
  .option('--seconds <count>', 'the time for one task', parseCount, 600)
  .option('--no-sandbox', "let the model's commands write anywhere: for a throwaway container only")
  .option('--json', 'print every attempt as JSON')
  .parse()
const { only, json, ...options } = command.opts<Conditions & { only?: string[]; json?: boolean }>()
const conditions = { ...options, url: options.url.replace(/(\/v1)?\/*$/, ''), key: process.env.EVAL_API_KEY }
const entrants: Entrant[] = command.args.length ? command.processedArgs[0] : addEntrant(`reins=${BUILT_CLI}`)
const tasks = TASKS.filter(({ name }) => only?.some((text) => name.includes(text)) ?? true)

if (tasks.length === 0) command.error(`The tasks are:\n${TASKS.map(({ name }) => `  ${name}`).join('\n')}`)
const [bwrap, ...probe] = confined(['true'], tmpdir())
if (conditions.sandbox && spawnSync(bwrap, probe).status !== 0)
  command.error(
    'The model gets a shell, so this needs a working bubblewrap. In a throwaway container, add --no-sandbox.',
  )

const attempts: Attempt[] = []
for (const entrant of entrants)
  for (const task of tasks) {
    const result = await attempt(task, entrant, conditions)
    const { requests, input, faults, said } = result
    console.error(`${entrant.name}: ${task.name}: ${verdict(result)}`)
    // A wrong address or key must not pass for a score of nothing.
    const hasAnswered = input > 0 || attempts.some(({ agent }) => agent === entrant.name)
    if (!hasAnswered && requests === 0) command.error(`${entrant.name} asked the model nothing: ${said}`)
    if (!hasAnswered && faults[0]) command.error(`The model gave no answer: ${faults[0]}`)
    attempts.push(result)
  }
console.log(json ? JSON.stringify(attempts, null, 2) : markdownTable(attempts))
