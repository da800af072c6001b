// From the words of `reins mcp add` to a server's entry.
import { UserError } from '../../../base/errors.ts'
import type { JsonObject } from '../../../base/schema.ts'

export interface EntryFlags {
  transport?: 'stdio' | 'http' | 'streamable-http' | 'sse' | 'ws'
  env?: string[]
  header?: string[]
  clientId?: string
  callbackPort?: string
}

const VARIABLE = /^([A-Za-z_][\w.-]*)=(.*)$/s
const HEADER = /^([\w-]+):(?!\/\/) *(.*)$/
const LIST_FLAGS = new Map([
  ['-e', VARIABLE],
  ['--env', VARIABLE],
  ['-H', HEADER],
  ['--header', HEADER],
])

/** `--env A=1 B=2 name` becomes `--env A=1 --env B=2 name`: a list ends at the first word that is not of its form. */
export function withRepeatedFlags(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length
  const words: string[] = []
  for (const word of args.slice(0, end)) {
    const flag = words.at(-2) ?? ''
    if (LIST_FLAGS.get(flag)?.test(word)) words.push(flag)
    words.push(word)
  }
  return [...words, ...args.slice(end)]
}

export function entryFrom([target = '', ...args]: readonly string[], flags: EntryFlags): JsonObject {
  const { env, header, clientId, callbackPort } = flags
  const type = flags.transport === 'streamable-http' ? 'http' : (flags.transport ?? transportFor(target))
  if (type === 'stdio') {
    if (header || clientId || callbackPort) throw new UserError('Headers and OAuth are for a server with an address.')
    return { type, command: target, args, env: pairs(env ?? [], VARIABLE, '--env takes NAME=value.') }
  }
  if (env) throw new UserError('--env is for a server that is a command. Give this one a --header.')
  if (args.length > 0) throw new UserError(`A server of type ${type} takes one address and no arguments.`)
  if (transportFor(target) === 'stdio' && !target.startsWith('${')) {
    throw new UserError(
      `A server of type ${type} needs an address that begins with ${type === 'ws' ? 'wss' : 'https'}://.`,
    )
  }
  const oauth = { ...(clientId && { clientId }), ...(callbackPort && { callbackPort: portFrom(callbackPort) }) }
  return {
    type,
    url: target,
    ...(header && { headers: pairs(header, HEADER, '--header takes "Name: value", on one line.') }),
    ...((clientId || callbackPort) && { oauth }),
  }
}

function transportFor(target: string): NonNullable<EntryFlags['transport']> {
  if (/^wss?:\/\//i.test(target)) return 'ws'
  if (!/^https?:\/\//i.test(target)) return 'stdio'
  return /\/sse\/?(\?|$)/.test(target) ? 'sse' : 'http'
}

/** The complaint does not quote the value, which may be a secret. */
function pairs(texts: readonly string[], form: RegExp, complaint: string): Record<string, string> {
  return Object.fromEntries(
    texts.map((text) => {
      const [, name, value = ''] = form.exec(text) ?? []
      if (name === undefined) throw new UserError(complaint)
      return [name, value]
    }),
  )
}

function portFrom(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535) return Number(text)
  throw new UserError('--callback-port takes a number from 1 to 65535.')
}
