// The `read_file` request. A host gets only what the model could read without asking.
import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { UserError } from '../../base/errors.ts'
import { absolutePath } from '../../base/paths.ts'
import type { JsonObject } from '../../base/schema.ts'
import { policyOf } from '../../engine/gate/policy.ts'
import type { Session } from '../../engine/session/session.ts'
import { readsFreely } from '../../permissions/read-check.ts'
import { isVisible } from '../../permissions/visibility.ts'
import { statOf } from '../../setup/reading/files.ts'
import type { ReadFileResult } from '../sdk/types/query.ts'
import { checked, TEXT } from './checked.ts'

const DEFAULT_BYTES = 1_000_000
const MAX_BYTES = 10_000_000
const REQUEST = {
  type: 'object',
  required: ['path'],
  properties: { path: TEXT, max_bytes: { type: 'integer', minimum: 1 }, encoding: { enum: ['utf-8', 'base64'] } },
} as const

export async function readFile({ runtime }: Session, request: JsonObject): Promise<ReadFileResult> {
  const { path, max_bytes = DEFAULT_BYTES, encoding = 'utf-8' } = checked(REQUEST, request, 'read_file')
  const policy = policyOf(runtime.main)
  const absPath = absolutePath(path, policy.cwd, policy.places.home)
  if (!isVisible('Read', policy) || !readsFreely(absPath, policy))
    throw new UserError(`${path} is outside the working folders, or a permission rule guards it.`)
  const stats = statOf(absPath)
  if (!stats?.isFile()) throw new UserError(`${path} is not a file.`)
  const limit = Math.min(max_bytes, MAX_BYTES)
  const contents = (await buffer(createReadStream(absPath, { end: limit - 1 }))).toString(encoding)
  return {
    contents,
    absPath,
    ...(stats.size > limit && { truncated: true }),
    ...(encoding === 'base64' && { encoding }),
  }
}
