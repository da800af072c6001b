import { installWorkflows } from '../../github/install.ts'
import type { Chat } from '../ui.ts'

export function run({ session }: Chat, action: string): Promise<string> {
  const { env, places } = session.runtime.setup
  const { provider, name } = session.status().model
  return installWorkflows({
    cwd: places.launchDir,
    env,
    action: action || undefined,
    model: provider === 'anthropic' ? undefined : name,
  })
}
