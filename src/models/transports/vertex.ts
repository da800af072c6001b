// Claude on Google Cloud's Vertex AI. Google's library finds the credentials and renews the token.

import type { GoogleAuth } from 'google-auth-library'
import { type Env, firstSet, isOn } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import { ModelError } from '../failures.ts'
import type { Address } from '../names.ts'
import type { Route } from '../target.ts'
import type { ModelsOptions } from '../types.ts'
import { hostedAnthropicWire } from '../wires/anthropic.ts'
import { post, readAnswer } from './http.ts'

const PROJECT_VARIABLES = ['ANTHROPIC_VERTEX_PROJECT_ID', 'GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT']
const SCOPE = 'https://www.googleapis.com/auth/cloud-platform'

const wire = hostedAnthropicWire(() => ({ anthropic_version: 'vertex-2023-10-16' }))

export async function route({ provider, id }: Address, { env }: ModelsOptions): Promise<Route> {
  const project = firstSet(env, PROJECT_VARIABLES)?.value
  if (!project) throw new UserError(`Set ${PROJECT_VARIABLES[0]} to use Vertex AI.`)
  const region = regionOf(id, env)
  const base = provider.baseUrl || `https://${hostOf(region)}/v1`
  const url = `${base}/projects/${project}/locations/${region}/publishers/anthropic/models/${id}:streamRawPredict`
  let auth: GoogleAuth | undefined

  async function authorise(): Promise<Record<string, string>> {
    if (isOn(env, 'CLAUDE_CODE_SKIP_VERTEX_AUTH')) return {}
    const { GoogleAuth } = await import('google-auth-library')
    auth ??= new GoogleAuth({ scopes: SCOPE, projectId: project, keyFile: env.GOOGLE_APPLICATION_CREDENTIALS })
    const headers = await auth.getRequestHeaders().catch((error) => {
      const fix = 'Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.'
      throw new ModelError('authentication_failed', `No Google credentials for Vertex AI: ${messageOf(error)}\n${fix}`)
    })
    return Object.fromEntries(headers)
  }

  return {
    wire,
    async transport(delivery) {
      const headers = { ...wire.headers?.(delivery.target), ...(await authorise()) }
      await readAnswer(await post(url, headers, delivery), delivery)
    },
  }
}

/** A model's own variable has been spelt both ways: `…_CLAUDE_HAIKU_4_5` and `…_CLAUDE_4_5_HAIKU`. */
function regionOf(id: string, env: Env): string {
  const [, family, ...version] = (id.split('@')[0] ?? '').toUpperCase().split('-')
  const own = [
    [family, ...version],
    [...version, family],
  ].map((parts) => `VERTEX_REGION_CLAUDE_${parts.join('_')}`)
  return firstSet(env, [...own, 'CLOUD_ML_REGION'])?.value ?? 'global'
}

function hostOf(region: string): string {
  if (region === 'global') return 'aiplatform.googleapis.com'
  return region === 'us' || region === 'eu'
    ? `aiplatform.${region}.rep.googleapis.com`
    : `${region}-aiplatform.googleapis.com`
}
