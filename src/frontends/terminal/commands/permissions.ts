import { UserError } from '../../../base/errors.ts'
import type { PermissionUpdate } from '../../../engine/events.ts'
import { applyUpdates } from '../../../engine/session/grants.ts'
import { parseToolPatterns } from '../../../setup/rules/grammar.ts'
import type { Behavior, Rule, Scope } from '../../../setup/types.ts'
import { type Choice, choose, confirm } from '../dialogs/menu.ts'
import { askText } from '../dialogs/text-field.ts'
import { shortLocation } from '../format.ts'
import type { Chat } from '../ui.ts'

type Destination = PermissionUpdate['destination']

/** In the order in which they decide. */
const BEHAVIORS: Choice<Behavior>[] = [
  { label: 'Deny', detail: 'never, whatever else allows it', value: 'deny' },
  { label: 'Ask', detail: 'every time', value: 'ask' },
  { label: 'Allow', detail: 'without asking', value: 'allow' },
]
const PLACES: (Choice<Destination> & { scope: Scope })[] = [
  {
    label: 'This project, for you alone',
    detail: '.claude/settings.local.json',
    value: 'localSettings',
    scope: 'local',
  },
  { label: 'This project, for the team', detail: '.claude/settings.json', value: 'projectSettings', scope: 'project' },
  { label: 'All your projects', detail: '~/.claude/settings.json', value: 'userSettings', scope: 'user' },
  { label: 'This session', value: 'session', scope: 'session' },
]

export async function run(chat: Chat): Promise<void> {
  const { runtime } = chat.session
  for (;;) {
    const rules = [...runtime.setup.rules, ...runtime.grants.rules]
    const listed = BEHAVIORS.flatMap(({ value }) => rules.filter(({ behavior }) => behavior === value)).map((rule) => ({
      label: `${rule.behavior.padEnd(5)} ${rule.text}`,
      detail: shortLocation(rule.origin, runtime.setup.places),
      value: rule,
    }))
    const choices: Choice<Rule | 'add'>[] = [{ label: 'Add a rule…', value: 'add' }, ...listed]
    const chosen = await choose(chat.dialogs, {
      title: 'Permission rules',
      choices,
      isSearchable: true,
      escape: 'close',
    })
    if (!chosen) return
    const update = chosen === 'add' ? await addition(chat) : await removal(chat, chosen)
    if (update) await applyUpdates(runtime, [update])
  }
}

async function addition({ dialogs }: Chat): Promise<PermissionUpdate | undefined> {
  const text = await askText(dialogs, {
    title: 'Add a rule',
    placeholder: 'Bash(npm test *), Edit(docs/**), Read(.env), mcp__server',
  })
  if (!text) return undefined
  const behavior = await choose(dialogs, { title: text, choices: BEHAVIORS })
  const destination =
    behavior && (await choose(dialogs, { title: `Where should "${behavior} ${text}" hold?`, choices: PLACES }))
  const rules = parseToolPatterns(text).map((pattern) => ({ toolName: pattern.text }))
  return destination && { type: 'addRules', behavior, destination, rules }
}

async function removal({ dialogs }: Chat, { behavior, text, origin }: Rule): Promise<PermissionUpdate | undefined> {
  const place = PLACES.find(({ scope }) => scope === origin.scope)
  if (!place) throw new UserError(`That rule comes from ${origin.file}, and cannot be removed here.`)
  const isSure = await confirm(dialogs, {
    title: `Remove "${behavior} ${text}" from ${place.detail ?? 'this session'}?`,
  })
  return isSure ? { type: 'removeRules', behavior, destination: place.value, rules: [{ toolName: text }] } : undefined
}
