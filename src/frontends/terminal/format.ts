// Numbers, times and paths, as short as they can be read.
import { relative } from 'node:path'
import { isInside } from '../../base/paths.ts'
import { locationOf } from '../../setup/problems.ts'
import type { Origin, Places } from '../../setup/types.ts'
import { oneLine } from './layout.ts'

export function shortNumber(amount: number): string {
  if (amount >= 1e6) return `${Number((amount / 1e6).toFixed(1))}M`
  return amount >= 1000 ? `${Number((amount / 1000).toFixed(amount < 1e4 ? 1 : 0))}k` : String(amount)
}

export function duration(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000)
  if (seconds < 60) return `${seconds}s`
  const minutes = Math.floor(seconds / 60)
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`
  const hours = Math.floor(minutes / 60)
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d`
}

export function ago(time: number): string {
  return `${duration(Date.now() - time).split(' ')[0]} ago`
}

export function fromHome(path: string, home: string | undefined): string {
  return oneLine(home && home !== '/' && isInside(home, path) ? `~${path.slice(home.length)}` : path)
}

export function shortPath(path: string, { launchDir, home }: Places): string {
  return isInside(launchDir, path) && path !== launchDir ? oneLine(relative(launchDir, path)) : fromHome(path, home)
}

export function shortLocation({ file, line }: { file: string; line?: number }, places: Places): string {
  return locationOf({ file: shortPath(file, places), line })
}

export function sourceName({ scope, plugin }: Origin): string {
  return plugin ? `plugin ${oneLine(plugin.name)}` : scope === 'builtin' ? 'built in' : scope
}
