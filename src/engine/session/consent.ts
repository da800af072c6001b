// Asks the user before a project's own config may run code or grant access.
import { UserError } from '../../base/errors.ts'
import { saveServerChoice } from '../../setup/settings/save.ts'
import { describeTrust, grantTrust, isWithheld } from '../../setup/trust/trust.ts'
import type { Setup } from '../../setup/types.ts'
import type { Host } from '../events.ts'

/** Resolves to whether an answer was saved, so that the set-up must be loaded again. Throws if trust is withheld. */
export async function seekConsent(setup: Setup, host: Host): Promise<boolean> {
  const { trust, places, mcpServers } = setup
  if (isWithheld(trust)) {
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

function refusal(setup: Setup): string {
  const state =
    setup.trust.state === 'changed' ? 'the new or changed entries (+) are not trusted yet' : 'it is not trusted'
  return [
    `${setup.places.projectRoot} has config that runs code or grants access, and ${state}:`,
    describeTrust(setup),
    'Run `reins trust` to trust it, or pass --trust (or REINS_TRUST=1) for one run. --bare runs without that config.',
  ].join('\n')
}
