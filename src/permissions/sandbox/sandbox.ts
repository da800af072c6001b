// Confines shell commands with the operating system's help. The runtime keeps its state, its folder and its signal
// handlers per process, so each sandbox has a process of its own (warden.ts).
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf, UserError } from '../../base/errors.ts'
import { realPath } from '../../base/paths.ts'
import { run } from '../../base/process.ts'
import { runsConfined } from '../shell/judge.ts'
import type { Access, Policy } from '../types.ts'
import { Warden } from './client.ts'
import { sandboxConfig } from './config.ts'
import { globalIgnoreList, hidePlaceholders } from './placeholders.ts'

export interface Sandbox {
  /**
   * `ended` settles when the command has, so that what was set up for it can be cleared away.
   * `policy` is that of the agent whose command it is.
   */
  confine(commandLine: string, access: Access, ended: Promise<unknown>, policy: Policy): Promise<string>
  close(): Promise<void>
}

const PROBE_TIMEOUT_MS = 30_000
const REQUIREMENTS =
  'On Linux it needs bubblewrap and socat (apt-get install bubblewrap socat) and permission to create user ' +
  'namespaces; macOS needs nothing more. To run without it, set sandbox.enabled to false.'

export async function startSandbox(
  mainPolicy: () => Policy,
  askHost: (host: string) => Promise<boolean>,
): Promise<Sandbox> {
  const folder = realPath(mkdtempSync(join(tmpdir(), 'reins-sandbox-')))
  // Commands may write here, but not to our own files beside it.
  const scratch = join(folder, 'tmp')
  mkdirSync(scratch)
  const { root, env } = mainPolicy()
  const warden = new Warden(root, { ...env, CLAUDE_CODE_TMPDIR: scratch }, askHost)
  const wrap = (commandLine: string, policy: Policy): Promise<string> =>
    warden.request({ type: 'wrap', commandLine, config: sandboxConfig(policy, scratch) })
  const release = (): Promise<unknown> => warden.request({ type: 'release' }).catch(() => {})
  const close = async (): Promise<void> => {
    await warden.close()
    rmSync(folder, { recursive: true, force: true })
  }

  try {
    // Installed programs are not enough: a container or a security module may still forbid namespaces.
    const probe = await run('bash', ['-c', await wrap('true', mainPolicy())], {
      cwd: root,
      env,
      timeoutMs: PROBE_TIMEOUT_MS,
    })
    if (probe.code !== 0) throw new Error(probe.stderr.trim())
    await release()
  } catch (error) {
    await close()
    throw new UserError(`The sandbox is switched on but cannot start: ${messageOf(error)}\n${REQUIREMENTS}`)
  }

  const usersList = await globalIgnoreList(mainPolicy())
  let commands = 0
  return {
    async confine(commandLine, access, ended, policy) {
      if (access.kind === 'shell' && !runsConfined(access, policy)) return commandLine
      const ignoreFile = join(folder, `ignore-${++commands}`)
      const confined = await wrap(hidePlaceholders(policy, usersList, ignoreFile) + commandLine, policy)
      ended.then(release, release)
      return confined
    },
    close,
  }
}
