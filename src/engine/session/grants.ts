// Changes to what is allowed, made by the user, a host or a hook while a session runs.
import { realpathSync, statSync } from 'node:fs'
import { messageOf, UserError } from '../../base/errors.ts'
import { absolutePath } from '../../base/paths.ts'
import { parseToolPatterns, rulesFrom } from '../../setup/rules/grammar.ts'
import { PERMISSION_MODES, type PermissionMode } from '../../setup/types.ts'
import type { PermissionUpdate } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { reloadSetup } from './reload.ts'
import { type Runtime, warn } from './runtime.ts'

const SAVED_SCOPES = { localSettings: 'local', projectSettings: 'project', userSettings: 'user' } as const
const RULE_CHANGES = { addRules: 'add', removeRules: 'remove', replaceRules: 'replace' } as const

export function setMode(runtime: Runtime, mode: PermissionMode): void {
  const { grants, host } = runtime
  if (!PERMISSION_MODES.includes(mode))
    throw new UserError(`There is no mode "${mode}". Choose from: ${PERMISSION_MODES.join(', ')}.`)
  if (mode === 'bypassPermissions' && !grants.mayBypass) {
    throw new UserError('bypassPermissions must be allowed at the start, with --allow-dangerously-skip-permissions.')
  }
  if (mode === 'plan' && grants.mode !== 'plan') grants.modeBeforePlan = grants.mode
  grants.mode = mode
  host.emit({ type: 'status' })
}

export async function addDirectory(runtime: Runtime, given: string): Promise<string> {
  const path = resolveFolder(runtime, given)
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`${path} is not a folder.`)
  const directory = realpathSync(path)
  runtime.grants.directories.push(directory)
  runtime.servers?.rootsChanged()
  runtime.main.inbox.add({ text: `You may now work in ${directory} too.` })
  void fire(runtime.main, 'DirectoryAdded', { directory, source: 'slash_command' })
  return directory
}

/** An update that cannot be applied is reported, and costs nothing else. */
export async function applyUpdates(runtime: Runtime, updates: readonly PermissionUpdate[]): Promise<void> {
  for (const update of updates) {
    await apply(runtime, update).catch((error) =>
      warn(runtime, `A permission change was not made: ${messageOf(error)}`),
    )
  }
}

async function apply(runtime: Runtime, update: PermissionUpdate): Promise<void> {
  const { grants } = runtime
  switch (update.type) {
    case 'setMode':
      return setMode(runtime, update.mode)
    case 'addDirectories':
      for (const directory of update.directories) await addDirectory(runtime, directory)
      return
    case 'removeDirectories':
      grants.directories = grants.directories.filter(
        (kept) => !update.directories.some((gone) => resolveFolder(runtime, gone) === kept),
      )
      return
    default:
      return changeRules(runtime, update)
  }
}

async function changeRules(runtime: Runtime, update: Extract<PermissionUpdate, { rules: unknown }>): Promise<void> {
  const { grants, setup } = runtime
  const { behavior, destination } = update
  const change = RULE_CHANGES[update.type]
  const texts = update.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : toolName,
  )
  if (destination === 'session' || destination === 'cliArg') {
    const added = rulesFrom(
      parseToolPatterns(texts),
      behavior,
      { scope: 'session', file: 'this session' },
      setup.places.launchDir,
    )
    const kept = grants.rules.filter(
      (rule) => rule.behavior !== behavior || (change !== 'replace' && !texts.includes(rule.text)),
    )
    grants.rules = change === 'remove' ? kept : [...kept, ...added]
    return
  }
  const { saveRules } = await import('../../setup/settings/save.ts')
  await saveRules(setup.places, SAVED_SCOPES[destination], behavior, texts, change)
  await reloadSetup(runtime)
}

function resolveFolder({ setup: { places } }: Runtime, given: string): string {
  return absolutePath(given, places.launchDir, places.home)
}
