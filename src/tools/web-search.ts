import { defineTool } from './types.ts'

const domains = { type: 'array', items: { type: 'string' } } as const
const USED_UP = 'This conversation has used up its web searches. Go on with what you have found.'

export const webSearchTool = defineTool({
  name: 'WebSearch',
  description: 'Search the web. Cite the links that you rely on.',
  inputSchema: {
    type: 'object',
    properties: { query: { type: 'string' }, allowed_domains: domains, blocked_domains: domains },
    required: ['query'],
  },
  describe: ({ query }) => ({ title: query, access: { kind: 'external', readOnly: true } }),
  async run({ query, allowed_domains: allowedDomains, blocked_domains: blockedDomains }, context) {
    if (allowedDomains?.length && blockedDomains?.length) {
      throw new Error('Give allowed_domains or blocked_domains, not both.')
    }
    const started = Date.now()
    const outcome = await context.searchWeb({ query, allowedDomains, blockedDomains })
    const durationSeconds = (Date.now() - started) / 1000
    if (!outcome) return { content: USED_UP, details: { query, results: [USED_UP], durationSeconds } }
    if (!outcome.ok) throw new Error(outcome.failure.message)
    const { summary, hits } = outcome
    const links = hits.map(({ title, url }) => `- [${title}](${url})`).join('\n')
    return {
      content: `${summary}\n\n${links}`.trim() || 'No results.',
      details: { query, results: [{ tool_use_id: context.callId, content: hits }, summary], durationSeconds },
    }
  },
})
