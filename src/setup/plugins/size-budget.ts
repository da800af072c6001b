import { UserError } from '../../base/errors.ts'

export const MAX_PLUGIN_BYTES = 256 * 1024 * 1024
const MAX_ENTRIES = 20_000

/** Stops a copy or an unpacking before it fills the disk. */
export class SizeBudget {
  private bytes = 0
  private entries = 0

  spend(bytes: number): void {
    this.bytes += bytes
    if (this.bytes > MAX_PLUGIN_BYTES) throw new UserError('The plugin is over the limit of 256 MiB.')
    if (++this.entries > MAX_ENTRIES) throw new UserError('The plugin is over the limit of 20,000 files and folders.')
  }
}
