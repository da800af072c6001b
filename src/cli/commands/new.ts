import { lstatSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { Argument } from 'commander'
import { UserError } from '../../base/errors.ts'
import { findPlaces } from '../../setup/places.ts'
import { say, sayJson } from '../console.ts'
import { subcommand } from '../subcommand.ts'
import { registerHook } from './new/register-hook.ts'
import { type Kind, TEMPLATES } from './new/templates.ts'

const VALID_NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/
const MAX_NAME = 64

export async function run(args: string[]): Promise<number> {
  const command = subcommand('new', 'Write a working hook, skill, agent, rule or plugin to start from.')
    .addArgument(new Argument('<kind>', 'what to write').choices(Object.keys(TEMPLATES)))
    .argument('<name>', 'lower-case words joined by hyphens')
    .option('--json', 'print the files and the next step as JSON')
    .parse(args, { from: 'user' })
  const [kind, name] = command.args as [Kind, string]
  if (!VALID_NAME.test(name) || name.length > MAX_NAME)
    throw new UserError(`"${name}" is not a valid name: use up to ${MAX_NAME} lower-case letters, digits and hyphens.`)

  const places = findPlaces(process.cwd(), process.env)
  const { files, hook, next } = TEMPLATES[kind](name)
  const taken = Object.keys(files).find((file) => lstatSync(join(places.launchDir, file), { throwIfNoEntry: false }))
  if (taken) throw new UserError(`${taken} is there already, so nothing was written.`)
  // First, because settings that do not parse must leave no files behind.
  const changed = hook ? [relative(places.launchDir, await registerHook(places, hook))] : []
  for (const [file, text] of Object.entries(files)) create(join(places.launchDir, file), text)

  const created = Object.keys(files)
  const lines = [...created.map((file) => `Created ${file}`), ...changed.map((file) => `Changed ${file}`), '', next]
  if (command.opts().json) sayJson({ created, changed, next })
  else say(lines.join('\n'))
  return 0
}

function create(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { flag: 'wx' })
}
