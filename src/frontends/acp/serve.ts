// `reins acp`: the Agent Client Protocol on stdio. Each of the editor's sessions is a `Thread`.
import { isAbsolute } from 'node:path'
import { Readable, Writable } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import { UserError } from '../../base/errors.ts'
import { clip } from '../../base/text.ts'
import { VERSION } from '../../base/version.ts'
import { storedConversations } from '../../engine/conversation/resume.ts'
import type { SessionOptions } from '../../engine/events.ts'
import { findPlaces } from '../../setup/places.ts'
import { statOf } from '../../setup/reading/files.ts'
import { isConversationId } from '../../store/conversations.ts'
import { previewOf } from '../../store/transcript-finder.ts'
import { closeOnSignals } from '../shared/signals.ts'
import { Thread } from './thread.ts'

type Opening = Pick<acp.ResumeSessionRequest, 'cwd' | 'mcpServers' | 'additionalDirectories'> & { sessionId?: string }

const INVALID_PARAMS = -32602
const LIST_PAGE = 50
const MAX_TITLE_CHARS = 100
const GREETING: acp.InitializeResponse = {
  protocolVersion: acp.PROTOCOL_VERSION,
  agentInfo: { name: 'reins', title: 'Reins', version: VERSION },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true, sse: true },
    sessionCapabilities: { list: {}, resume: {}, close: {}, additionalDirectories: {} },
  },
}

/** Resolves once the editor has hung up, and every session and its children have ended. */
export async function serveEditor(defaults: SessionOptions): Promise<void> {
  const threads = new Map<string, Thread>()
  const closeAll = async (): Promise<void> => void (await Promise.all([...threads.keys()].map(close)))
  const close = async (id: string): Promise<void> => {
    const thread = threads.get(id)
    threads.delete(id)
    await thread?.close()
  }
  const find = ({ sessionId }: { sessionId: string }): Thread => {
    const thread = threads.get(sessionId)
    if (thread) return thread
    throw new UserError(`No session ${sessionId} is open.`)
  }
  const open = async (opening: Opening, client: acp.AgentContext): Promise<Thread> => {
    const options = optionsFor(opening, defaults)
    if (opening.sessionId) await close(opening.sessionId)
    const thread = await Thread.open(options, client)
    threads.set(thread.id, thread)
    return thread
  }

  const { initialize, session } = acp.methods.agent
  const connection = acp
    .agent({ name: 'reins' })
    .onRequest(initialize, () => GREETING)
    .onRequest(session.new, ({ params, client }) => answer(async () => (await open(params, client)).introduce()))
    .onRequest(session.resume, ({ params, client }) => answer(async () => (await open(params, client)).introduce()))
    .onRequest(session.load, ({ params, client }) => answer(async () => (await open(params, client)).replay()))
    .onRequest(session.list, ({ params }) => list(params, defaults))
    .onRequest(session.close, ({ params }) => close(params.sessionId))
    .onRequest(session.setMode, ({ params }) => answer(() => find(params).setMode(params.modeId)))
    .onRequest(session.prompt, ({ params, signal }) => answer(() => find(params).prompt(params.prompt, signal)))
    .onNotification(session.cancel, ({ params }) => threads.get(params.sessionId)?.cancel())
    .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream))
  closeOnSignals(() => ({ close: closeAll }))
  await connection.closed
  await closeAll()
}

/** Editors show an error's message, which for anything but a `RequestError` is "Internal error". */
async function answer<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof UserError ? new acp.RequestError(INVALID_PARAMS, error.message) : error
  }
}

function optionsFor(opening: Opening, defaults: SessionOptions): SessionOptions {
  const { cwd, sessionId, mcpServers = [], additionalDirectories = [] } = opening
  if (!isAbsolute(cwd) || !statOf(cwd)?.isDirectory()) throw new UserError(`${cwd} is not the full path of a folder.`)
  if (sessionId !== undefined && !isConversationId(sessionId))
    throw new UserError(`${sessionId} is not a session's id.`)
  const servers = Object.fromEntries(mcpServers.map((server) => [server.name, serverEntry(server)]))
  return {
    ...defaults,
    cwd,
    resume: sessionId,
    // The protocol has no place for a turn that the editor did not ask for.
    oneShot: true,
    addDirs: [...(defaults.addDirs ?? []), ...additionalDirectories],
    mcpConfig: [...(defaults.mcpConfig ?? []), { mcpServers: servers }],
  }
}

/** As in `.mcp.json`. */
function serverEntry(server: acp.McpServer): object {
  const byName = (pairs: { name: string; value: string }[]): object =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]))
  return 'url' in server
    ? { type: server.type, url: server.url, headers: byName(server.headers) }
    : { command: server.command, args: server.args, env: byName(server.env) }
}

function list(request: acp.ListSessionsRequest, defaults: SessionOptions): acp.ListSessionsResponse {
  const cwd = request.cwd ?? defaults.cwd
  const stored = storedConversations(findPlaces(cwd, defaults.env))
  const start = Number(request.cursor ?? 0)
  const end = start + LIST_PAGE
  const sessions = stored.slice(start, end).map((each) => {
    const { firstPrompt = '', title = clip(firstPrompt, MAX_TITLE_CHARS) } = previewOf(each)
    return { sessionId: each.id, cwd, title, updatedAt: new Date(each.modifiedAt).toISOString() }
  })
  return { sessions, nextCursor: end < stored.length ? String(end) : undefined }
}
