// GitHub on the loopback: the REST API as far as the action uses it, and git over HTTP to a real bare repository.
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { requestFaults } from './openapi.ts'

export const REPOSITORY = 'Codertocat/Hello-World'
export const TOKEN = 'workflow-token-0123456789'
export const BASIC = Buffer.from(`x-access-token:${TOKEN}`).toString('base64')

type Answer = { status?: number; headers?: Record<string, string>; body?: unknown }

export class GitHubServer {
  url = ''
  /** What a GET is answered with, by the path below the repository. Lists are paged. */
  readonly data: Record<string, unknown> = { 'collaborators/Codertocat/permission': { permission: 'write' } }
  /** Each answers, once, the next request whose method and path begin with `on`. */
  readonly faults: (Answer & { on: string })[] = []
  readonly requests: { line: string; body?: Record<string, unknown> }[] = []
  /** The comments written, as they now stand, by id. */
  readonly comments = new Map<number, Record<string, unknown>>()
  readonly problems: string[] = []
  readonly #server = createServer(async (request, response) => {
    const { status = 200, headers, body } = this.#answer(request, await buffer(request))
    const isJson = typeof body === 'object' && !Buffer.isBuffer(body)
    response.writeHead(status, { 'content-type': isJson ? 'application/json' : 'text/plain', ...headers })
    response.end(isJson ? JSON.stringify(body) : body)
  })

  constructor(private readonly gitRoot: string) {}

  async listen(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }

  #answer(request: IncomingMessage, bytes: Buffer): Answer {
    const { method = '', headers } = request
    const url = new URL(request.url ?? '', this.url)
    if (url.pathname.startsWith(`/${REPOSITORY}.git/`))
      return headers.authorization === `Basic ${BASIC}` ? this.#git(request, url, bytes) : { status: 403 }
    if (url.pathname === '/stored-log') return { body: this.data.log }

    const body = bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined
    const path = url.pathname.replace(`/repos/${REPOSITORY}/`, '')
    const line = `${method} ${path}`
    this.requests.push({ line, body })
    this.problems.push(...requestFaults(method, url, body).map((fault) => `${line}: ${fault}`))
    if (headers.authorization !== `token ${TOKEN}`) return { status: 401, body: { message: 'Bad credentials' } }
    const fault = this.faults.findIndex(({ on }) => line.startsWith(on))
    if (fault >= 0) return this.faults.splice(fault, 1)[0]
    if (path.endsWith('/logs')) return { status: 302, headers: { location: `${this.url}/stored-log` } }
    if (method === 'GET') return this.#read(path, url)
    const id = method === 'POST' ? 1000 + this.comments.size : Number(path.split('/').at(-1))
    this.comments.set(id, { ...this.comments.get(id), ...body })
    return { status: method === 'POST' ? 201 : 200, body: { id, html_url: `${this.url}/comments/${id}` } }
  }

  #read(path: string, url: URL): Answer {
    const value = this.data[path] ?? (/(comments|reviews|files)$/.test(path) ? [] : undefined)
    if (value === undefined) return { status: 404, body: { message: 'Not Found' } }
    if (!Array.isArray(value)) return { body: value }
    const [page, size] = [Number(url.searchParams.get('page') ?? 1), Number(url.searchParams.get('per_page') ?? 30)]
    url.searchParams.set('page', String(page + 1))
    const headers = page * size < value.length ? { link: `<${url}>; rel="next"` } : undefined
    return { headers, body: value.slice((page - 1) * size, page * size) }
  }

  #git({ method, headers }: IncomingMessage, url: URL, input: Buffer): Answer {
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: this.gitRoot,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: String(headers['git-protocol'] ?? ''),
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      CONTENT_TYPE: headers['content-type'],
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      REMOTE_USER: 'action',
      REQUEST_METHOD: method,
    }
    const { stdout } = spawnSync('git', ['http-backend'], { env, input })
    const end = stdout.indexOf('\r\n\r\n')
    const type = /^Content-Type: (.*)$/im.exec(stdout.toString('latin1', 0, end))?.[1] ?? ''
    return { headers: { 'content-type': type }, body: stdout.subarray(end + 4) }
  }
}
