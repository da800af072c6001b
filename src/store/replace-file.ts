// Not write-file-atomic: it overlooks a short write, so a full disk would put a cut file in place of the user's.
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { codeOf } from '../base/errors.ts'
import { realPath } from '../base/paths.ts'
import { moveDraft, newDraftPath } from './drafts.ts'
import { makeFolder } from './make-folder.ts'

/** A folder that we may not write in, an owner that we may not give, a file that is a mount point. */
const CANNOT_SWAP = new Set(['EACCES', 'EPERM', 'EBUSY', 'EROFS'])

/**
 * Gives a file new content, all or nothing, and keeps its mode, its owner and the links to it.
 * A new file gets `newFileMode`, less the umask, and any folders that it needs.
 * The content is written in `draftFolder`, where possible, so that a crash leaves nothing beside the file.
 */
export function replaceFile(path: string, bytes: Buffer, newFileMode = 0o666, draftFolder?: string): void {
  const target = realPath(path)
  const old = fs.statSync(target, { throwIfNoEntry: false })
  if (old) fs.accessSync(target, fs.constants.W_OK)
  else makeFolder(dirname(target))
  try {
    if (old && old.nlink > 1) overwrite(target, bytes, old.size)
    else swap(target, bytes, old?.mode ?? newFileMode, old, draftFolder)
  } catch (error) {
    if (!old || !CANNOT_SWAP.has(codeOf(error) ?? '')) throw error
    overwrite(target, bytes, old.size)
  }
}

function swap(target: string, bytes: Buffer, mode: number, old?: fs.Stats, draftFolder?: string): void {
  // It starts beside the target, to get the group, access list and label that new files get there.
  const beside = newDraftPath(dirname(target))
  const fd = fs.openSync(beside, 'wx', mode)
  const draft = draftFolder ? moveDraft(beside, draftFolder) : beside
  try {
    fs.writeFileSync(fd, bytes)
    if (old) {
      fs.fchownSync(fd, old.uid, old.gid)
      fs.fchmodSync(fd, mode)
      fs.fsyncSync(fd)
    }
    fs.renameSync(draft, target)
  } catch (error) {
    fs.rmSync(draft, { force: true })
    throw error
  } finally {
    fs.closeSync(fd)
  }
}

/** For a file that must keep its inode. It grows first, so that a full disk fails before any old byte changes. */
function overwrite(target: string, bytes: Buffer, oldSize: number): void {
  try {
    fs.appendFileSync(target, bytes.subarray(oldSize))
  } catch (error) {
    fs.truncateSync(target, oldSize)
    throw error
  }
  fs.writeFileSync(target, bytes, { flag: 'r+' })
  fs.truncateSync(target, bytes.length)
}
