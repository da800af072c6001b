// What the tests ask of the machine that they run on.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'

export const isInstalled = (...programs: string[]): boolean =>
  programs.every((program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0)

export const canSandbox = (): boolean =>
  isInstalled('which', 'socat', 'curl') &&
  spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-all', 'true']).status === 0

/** Without zombies. Slim Linux images have no `ps`, and macOS has no /proc. */
export function liveProcesses(): { pid: string; parent: string; group: string }[] {
  const rows = existsSync('/proc/self/stat')
    ? readdirSync('/proc').flatMap(statOf)
    : execFileSync('ps', ['-A', '-o', 'pid=,stat=,ppid=,pgid='], { encoding: 'utf8' }).trim().split('\n')
  return rows
    .map((row) => row.trim().split(/\s+/))
    .flatMap(([pid = '', state = '', parent = '', group = '']) =>
      state.startsWith('Z') ? [] : [{ pid, parent, group }],
    )
}

export const isAlive = (pid: string): boolean => liveProcesses().some((each) => each.pid === pid.trim())

function statOf(name: string): string[] {
  try {
    return /^\d+$/.test(name) ? [readFileSync(`/proc/${name}/stat`, 'utf8').replace(/ \(.*\)/s, '')] : []
  } catch {
    // It has ended since the folder was listed.
    return []
  }
}
