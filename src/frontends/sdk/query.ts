import { Run } from './run.ts'
import type { Options } from './types/options.ts'
import type { McpServerStatus, Prompts, Query, ReadFileResult, WarmQuery } from './types/query.ts'

export class AbortError extends Error {
  override name = 'AbortError'
}

/**
 * Starts a conversation in this process. With a string as its prompt it ends after one answer, and throws after a
 * result that is an error. With a stream of prompts it lasts as long as the stream.
 */
export function query({ prompt, options = {} }: { prompt: Prompts; options?: Options }): Query {
  return queryOn(start(options, typeof prompt === 'string'), prompt)
}

/** Loads the set-up and starts the servers before the prompt is known. */
export async function startup({ options = {} }: { options?: Options } = {}): Promise<WarmQuery> {
  const run = start(options, false)
  await run.ready()
  let isUsed = false
  return {
    query(prompt) {
      if (isUsed) throw new Error('What startup() returns is good for one query.')
      isUsed = true
      return queryOn(run, prompt)
    },
    close: () => run.end(),
  }
}

function start(options: Options, isOneShot: boolean): Run {
  const run = new Run(options, isOneShot)
  const signal = options.abortController?.signal
  const abort = (): Promise<void> => run.end(new AbortError('The query was aborted.', { cause: signal?.reason }))
  if (signal?.aborted) void abort()
  signal?.addEventListener('abort', abort)
  void run.ended.then(() => signal?.removeEventListener('abort', abort))
  return run
}

function queryOn(run: Run, prompt: Prompts): Query {
  void run.sendPrompts(prompt)
  const messages = run.messages(typeof prompt === 'string')
  const leave = messages.return.bind(messages)
  const command = async (subtype: string, fields: object): Promise<void> => void (await run.request(subtype, fields))
  const controls: Omit<Query, 'next' | 'throw' | typeof Symbol.asyncIterator | typeof Symbol.asyncDispose> = {
    // The run is ended first, because a generator's own `return` waits for the next message.
    return: (value) => run.end().then(() => leave(value)),
    close: () => run.end(),
    streamInput: (prompts) => run.sendPrompts(prompts),
    interrupt: () => run.request('interrupt'),
    setPermissionMode: (mode) => command('set_permission_mode', { mode }),
    setModel: (model) => command('set_model', { model }),
    setMaxThinkingTokens: (max_thinking_tokens) => command('set_max_thinking_tokens', { max_thinking_tokens }),
    applyFlagSettings: (settings) => command('apply_flag_settings', { settings }),
    initializationResult: () => run.ready(),
    supportedCommands: async () => (await run.ready()).commands,
    supportedModels: async () => (await run.ready()).models,
    supportedAgents: async () => (await run.ready()).agents,
    accountInfo: async () => (await run.ready()).account,
    mcpServerStatus: async () => (await run.request<{ mcpServers: McpServerStatus[] }>('mcp_status')).mcpServers,
    reconnectMcpServer: (serverName) => command('mcp_reconnect', { serverName }),
    toggleMcpServer: (serverName, enabled) => command('mcp_toggle', { serverName, enabled }),
    setMcpServers: async (servers) => run.request('mcp_set_servers', { servers: run.callbacks.adopt(servers) }),
    rewindFiles: (user_message_id, { dryRun } = {}) =>
      run.request('rewind_files', { user_message_id, dry_run: dryRun }),
    getContextUsage: () => run.request('get_context_usage'),
    readFile: (path, { maxBytes, encoding } = {}) =>
      run.request<ReadFileResult>('read_file', { path, max_bytes: maxBytes, encoding }).catch(() => null),
    stopTask: (task_id) => command('stop_task', { task_id }),
  }
  return Object.assign(messages, controls)
}
