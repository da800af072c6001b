// Tracks what earlier steps of a command line copy, move or link. The check runs before any of them, so a link among
// those is not on the disk yet, and a later path through it cannot be looked up.
import { ancestors, realPath } from '../../../base/paths.ts'
import { isFolder } from '../../../setup/reading/files.ts'

export interface Arrival {
  from: string
  to: string
}

/** What the steps so far have put where. */
export class Arrivals {
  /** Where each came from, or `undefined` if it may be or hold a link that the disk does not show. */
  private readonly origins = new Map<string, string | undefined>()

  add(arrivals: readonly Arrival[], areLinks: boolean): void {
    for (const { from, to } of arrivals) {
      const isOnDisk = !areLinks && !ancestors(from).some((path) => this.origins.has(path))
      const isPlainFile = isOnDisk && !isFolder(from) && realPath(from) === from
      if (!isPlainFile) this.origins.set(to, isOnDisk && !this.origins.has(to) ? from : undefined)
    }
  }

  mayCrossLink(path: string): boolean {
    if (this.origins.size === 0) return false
    return ancestors(path).some((place) => {
      if (!this.origins.has(place)) return false
      const origin = this.origins.get(place)
      const original = origin && origin + path.slice(place.length)
      return !original || realPath(original) !== original
    })
  }
}
