// Changes to the list of installs.
import { UserError } from '../../../base/errors.ts'
import { type InstallRecord, objectAt, type PluginFiles } from '../../../setup/plugins/state.ts'
import { updateJsonFile } from '../../../store/json-file.ts'

const FORMAT_VERSION = 2

/** `change` runs under the file's lock. Returns the plugin's records as they were before. */
export async function changeRecords(
  id: string,
  files: PluginFiles,
  change: (records: InstallRecord[]) => InstallRecord[],
): Promise<InstallRecord[]> {
  let before: InstallRecord[] = []
  await updateJsonFile(files.installs, (current) => {
    if ((current.version ?? FORMAT_VERSION) !== FORMAT_VERSION)
      throw new UserError(
        `${files.installs} has format ${current.version}, and Reins writes only format ${FORMAT_VERSION}.`,
      )
    const records = objectAt(current.plugins)[id]
    before = Array.isArray(records) ? records : []
    const after = change(before)
    return [
      { path: ['version'], value: FORMAT_VERSION },
      { path: ['plugins', id], value: after.length > 0 ? after : undefined },
    ]
  })
  return before
}

/** A plugin is installed at most once for each scope and project. */
export type Slot = Pick<InstallRecord, 'scope' | 'projectPath'>

export function isSameSlot(a: Slot, b: Slot): boolean {
  return a.scope === b.scope && a.projectPath === b.projectPath
}
