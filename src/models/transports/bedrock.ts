// Claude on Amazon Bedrock. AWS's libraries find the credentials, sign the request and unpack the stream.

import type { IncomingMessage } from 'node:http'
import { join } from 'node:path'
import { Sha256 } from '@smithy/core/checksum'
import { loadSharedConfigFiles } from '@smithy/core/config'
import { EventStreamCodec, getChunkedStream } from '@smithy/core/event-streams'
import { SignatureV4 } from '@smithy/signature-v4'
import { type Env, firstSet, isOn } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import { ModelError } from '../failures.ts'
import type { Address } from '../names.ts'
import type { Delivery, Route } from '../target.ts'
import type { ModelsOptions } from '../types.ts'
import { betasFor, hostedAnthropicWire } from '../wires/anthropic.ts'
import { post } from './http.ts'

type Credentials = ConstructorParameters<typeof SignatureV4>[0]['credentials']

const utf8 = (bytes: Uint8Array): string => Buffer.from(bytes).toString()
const codec = new EventStreamCodec(utf8, (text) => Buffer.from(text))

const wire = hostedAnthropicWire((target) => {
  const betas = betasFor(target)
  return {
    stream: undefined,
    anthropic_version: 'bedrock-2023-05-31',
    anthropic_beta: betas.length > 0 ? betas : undefined,
  }
})

export async function route({ provider, id }: Address, { env }: ModelsOptions): Promise<Route> {
  const region = await regionOf(env)
  const base = provider.baseUrl || `https://bedrock-runtime.${region}.amazonaws.com`
  const url = new URL(`${base}/model/${encodeURIComponent(id)}/invoke-with-response-stream`)
  let signer: SignatureV4 | undefined

  async function authorise({ target, body }: Delivery): Promise<Record<string, string>> {
    if (target.keys.source || isOn(env, 'CLAUDE_CODE_SKIP_BEDROCK_AUTH')) return target.keys.headers()
    signer ??= new SignatureV4({ service: 'bedrock', region, sha256: Sha256, credentials: await credentialsOf(env) })
    const hash = new Sha256()
    for (const chunk of body) hash.update(chunk)
    const headers = { host: url.host, 'x-amz-content-sha256': Buffer.from(await hash.digest()).toString('hex') }
    const unsigned = { method: 'POST', protocol: url.protocol, hostname: url.hostname, path: url.pathname, headers }
    const signed = await signer.sign(unsigned).catch((error) => {
      throw new ModelError('authentication_failed', `No AWS credentials for Bedrock: ${messageOf(error)}`)
    })
    return signed.headers
  }

  return {
    wire,
    transport: async (delivery) => readFrames(await post(url.href, await authorise(delivery), delivery), delivery),
  }
}

/** Named here because the libraries would read the process's environment, which may not be this conversation's. */
function profileOf(env: Env): { profile: string; filepath: string; configFilepath: string } {
  return {
    profile: env.AWS_PROFILE || 'default',
    filepath: env.AWS_SHARED_CREDENTIALS_FILE || join(env.HOME ?? '~', '.aws', 'credentials'),
    configFilepath: env.AWS_CONFIG_FILE || join(env.HOME ?? '~', '.aws', 'config'),
  }
}

async function regionOf(env: Env): Promise<string> {
  const source = profileOf(env)
  const named = firstSet(env, ['AWS_REGION', 'AWS_DEFAULT_REGION'])?.value
  return named ?? (await loadSharedConfigFiles(source)).configFile[source.profile]?.region ?? 'us-east-1'
}

async function credentialsOf(env: Env): Promise<Credentials> {
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = env
  if (accessKeyId && secretAccessKey && !env.AWS_PROFILE) return { accessKeyId, secretAccessKey, sessionToken }
  return (await import('@aws-sdk/credential-provider-node')).defaultProvider(profileOf(env))
}

async function readFrames(response: IncomingMessage, delivery: Delivery): Promise<void> {
  for await (const frame of getChunkedStream(response)) {
    delivery.onAlive()
    const { headers, body } = codec.decode(frame)
    const fault = headers[':exception-type'] ?? headers[':error-code']
    const payload = JSON.parse(utf8(body) || '{}')
    if (fault)
      delivery.onData({ error: { type: fault.value, message: payload.message ?? headers[':error-message']?.value } })
    else if (payload.bytes) delivery.onData(JSON.parse(utf8(Buffer.from(payload.bytes, 'base64'))))
  }
}
