// Downloads of catalogs and archives.
import { BlockList, isIP } from 'node:net'
import { messageOf, UserError } from '../../../base/errors.ts'
import { readBody, request } from '../../../base/http.ts'
import { MAX_PLUGIN_BYTES } from '../../../setup/plugins/size-budget.ts'
import { type PluginContext, withoutSecrets } from '../context.ts'

/** An address that the user gave. Its origin may be anywhere, and it alone is sent the headers. */
export interface ChosenHost {
  url: string
  headers?: Record<string, string>
}

const MAX_REDIRECTS = 5
const SILENCE_MS = 60_000
const FORBIDDEN_NAMES = /(^|\.)localhost$|^metadata(\.google\.internal|\.goog)?$|^instance-data(\.ec2\.internal)?$/
const FORBIDDEN_RANGES = [
  '0.0.0.0/8',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '100.100.100.200/32',
  '::/127',
  'fe80::/10',
  'fd00:ec2::/32',
]

/**
 * Why an address that a marketplace or a redirect names may not be fetched, if it may not.
 * Names are not resolved: a local service cannot show a valid certificate for a stranger's name.
 */
export function addressFault({ protocol, hostname }: URL): string | undefined {
  if (protocol !== 'https:') return 'only HTTPS is allowed'
  const host = hostname.replace(/^\[|[\].]$/g, '')
  const isForbidden = isIP(host) ? forbiddenRanges().check(host, familyOf(host)) : FORBIDDEN_NAMES.test(host)
  return isForbidden ? 'it is a loopback, link-local or metadata address' : undefined
}

export async function download(
  address: string,
  chosen: ChosenHost | undefined,
  context: PluginContext,
): Promise<Buffer> {
  context.progress(`Downloading ${withoutSecrets(address)}`)
  try {
    return await follow(new URL(address), chosen, context, MAX_REDIRECTS)
  } catch (error) {
    context.signal?.throwIfAborted()
    throw new UserError(withoutSecrets(`Cannot download ${address} (${messageOf(error)}).`))
  }
}

async function follow(
  url: URL,
  chosen: ChosenHost | undefined,
  context: PluginContext,
  hopsLeft: number,
): Promise<Buffer> {
  const isChosen = chosen !== undefined && new URL(chosen.url).origin === url.origin
  const fault = isChosen ? undefined : addressFault(url)
  if (fault) throw new Error(`${url.host || url.protocol} is refused: ${fault}`)

  const stop = new AbortController()
  const abort = (): void => stop.abort()
  const silence = setTimeout(abort, SILENCE_MS)
  context.signal?.addEventListener('abort', abort)
  try {
    const headers = isChosen ? chosen.headers : undefined
    const response = await request(url, { env: context.setup.env, headers, signal: stop.signal })
    const { statusCode = 0, headers: answered } = response
    if (statusCode !== 200) {
      response.destroy()
      if (statusCode < 300 || statusCode >= 400 || !answered.location) throw new Error(`HTTP ${statusCode}`)
      if (hopsLeft === 0) throw new Error('too many redirects')
      return follow(new URL(answered.location, url), chosen, context, hopsLeft - 1)
    }
    clearTimeout(silence)
    response.setTimeout(SILENCE_MS, abort)
    const { bytes, truncated } = await readBody(response, MAX_PLUGIN_BYTES)
    if (truncated) throw new Error('it is over the limit of 256 MiB')
    return bytes
  } catch (error) {
    throw stop.signal.aborted ? new Error(`no answer for ${SILENCE_MS / 1000} s`) : error
  } finally {
    clearTimeout(silence)
    context.signal?.removeEventListener('abort', abort)
  }
}

function forbiddenRanges(): BlockList {
  const list = new BlockList()
  for (const [network = '', bits] of FORBIDDEN_RANGES.map((range) => range.split('/')))
    list.addSubnet(network, Number(bits), familyOf(network))
  return list
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4'
}
