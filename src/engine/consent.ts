// Asks the user before a project's own config may run code or grant access.
import { UserError } from '../base/errors.ts'
import { saveServerChoice } from '../setup/save.ts'
import { grantTrust } from '../setup/trust.ts'
import type { Setup } from '../setup/types.ts'
import type { Host } from './events.ts'

const MAX_ITEMS_SHOWN = 12

/** Resolves to whether an answer was saved, so that the set-up must be loaded again. Throws if trust is withheld. */
export async function seekConsent(setup: Setup, host: Host): Promise<boolean> {
  const { trust, places, mcpServers } = setup
  if (trust.state === 'untrusted' || trust.state === 'changed') {
    if (!(await host.trust?.(trust, places.projectRoot))) throw new UserError(refusal(setup))
    await grantTrust(setup)
    return true
  }
  if (!host.approveServer) return false
  for (const server of mcpServers.filter(({ state }) => state === 'unapproved')) {
    await saveServerChoice(places, server.name, await host.approveServer(server))
  }
  return true
}

function refusal({ trust, places }: Setup): string {
  const isChanged = trust.state === 'changed'
  const items = trust.items.filter(({ isNew }) => isNew || !isChanged)
  const lines = items
    .slice(0, MAX_ITEMS_SHOWN)
    .map(({ file, line, summary }) => `  ${file}${line ? `:${line}` : ''}: ${summary}`)
  return [
    `${places.projectRoot} has config that runs code or grants access, and ${isChanged ? 'it has changed since you trusted it' : 'it is not trusted'}:`,
    ...lines,
    ...(items.length > lines.length ? [`  and ${items.length - lines.length} more`] : []),
    'Run `reins trust` to trust it, or pass --trust (or REINS_TRUST=1) for one run. --bare runs without that config.',
  ].join('\n')
}
