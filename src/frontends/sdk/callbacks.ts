// Answers the session's questions with the caller's functions and in-process servers.
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { Declaration } from '../hosted/declaration.ts'
import type { Ask, Question } from '../hosted/questions.ts'
import { ServerLink } from '../shared/server-link.ts'
import { plain } from './plain.ts'
import type { HookCallback, HookCallbackMatcher, HookInput } from './types/hooks.ts'
import type { McpServerConfig } from './types/mcp.ts'
import type { Options } from './types/options.ts'

export class Callbacks {
  /** A hook's id is its index here. */
  private readonly hooks: HookCallback[] = []
  private readonly servers = new Map<string, ServerLink>()

  constructor(private readonly options: Options) {}

  /** The hooks and servers of the options, as a host would declare them in `initialize`. */
  declare(): Declaration {
    const events = Object.entries(this.options.hooks ?? {}) as [string, HookCallbackMatcher[] | undefined][]
    const declareGroup = ({
      hooks,
      ...group
    }: HookCallbackMatcher): NonNullable<Declaration['hooks']>[string][number] => ({
      ...group,
      hookCallbackIds: hooks.map((hook) => String(this.hooks.push(hook) - 1)),
    })
    const entries = Object.entries(this.adopt(this.options.mcpServers ?? {}))
    const external = entries.filter(([name]) => !this.servers.has(name))
    return {
      hooks: Object.fromEntries(events.map(([event, groups = []]) => [event, groups.map(declareGroup)])),
      sdkMcpServers: [...this.servers.keys()],
      mcpServers: external.length > 0 ? Object.fromEntries(external) : undefined,
    }
  }

  /** Keeps the in-process servers, and returns all the entries as plain data. */
  adopt(configs: Record<string, McpServerConfig>): JsonObject {
    const entries = Object.entries(configs).map(([name, config]) => {
      if (config.type !== 'sdk') return [name, config]
      const link = this.servers.get(name) ?? new ServerLink(config.instance)
      if (link.instance !== config.instance)
        throw new UserError(`The name "${name}" stands for another in-process server in this query. Choose a new one.`)
      this.servers.set(name, link)
      return [name, { type: 'sdk' }]
    })
    return Object.fromEntries(entries)
  }

  readonly ask: Ask = async (question, signal = new AbortController().signal) =>
    plain(await this.answer(plain(question), signal))

  async close(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.close()))
  }

  private async answer(question: Question, signal: AbortSignal): Promise<unknown> {
    switch (question.subtype) {
      case 'can_use_tool':
        return this.options.canUseTool?.(question.tool_name, question.input, {
          signal,
          toolUseID: question.tool_use_id,
          suggestions: question.permission_suggestions,
          blockedPath: question.blocked_path,
          decisionReason: question.decision_reason,
          agentID: question.agent_id,
        })
      case 'hook_callback':
        return this.hooks[Number(question.callback_id)]?.(question.input as HookInput, question.tool_use_id, { signal })
      case 'mcp_message':
        return { mcp_response: await this.servers.get(question.server_name)?.exchange(question.message) }
      case 'elicitation': {
        const { mcp_server_name, message, mode, url, elicitation_id, requested_schema } = question
        const names = { serverName: mcp_server_name, elicitationId: elicitation_id, requestedSchema: requested_schema }
        return this.options.onElicitation?.({ message, mode, url, ...names }, { signal })
      }
    }
  }
}
