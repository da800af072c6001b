import { defineTool } from './types.ts'

export const webFetchTool = defineTool({
  name: 'WebFetch',
  description: 'Answer the prompt from a public web page. For GitHub, use gh in Bash.',
  inputSchema: {
    type: 'object',
    properties: { url: { type: 'string' }, prompt: { type: 'string' } },
    required: ['url', 'prompt'],
  },
  describe: ({ url }) => ({ title: url, access: { kind: 'fetch', url } }),
  async run({ url, prompt }, context) {
    const { answerFromPage } = await import('./web/answer.ts')
    return answerFromPage(url, prompt, context)
  },
})
