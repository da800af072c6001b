// Gives the agent a tool that runs in this process, and no other.
//   node custom-tool.mjs "Can we ship 3 bolts and a washer?"
import { createSdkMcpServer, query, tool } from 'reins'
import * as z from 'zod'

const stock = new Map([
  ['bolt', 12],
  ['washer', 0],
])

const inStock = tool(
  'in_stock',
  'How many of a part are in the warehouse',
  { part: z.string().describe('In the singular, such as "bolt"') },
  ({ part }) => ({ content: [{ type: 'text', text: `${stock.get(part) ?? 0} of "${part}"` }] }),
  { annotations: { readOnlyHint: true } },
)

for await (const message of query({
  prompt: process.argv[2] ?? 'How many bolts are left?',
  options: {
    tools: [],
    mcpServers: { warehouse: createSdkMcpServer({ name: 'warehouse', tools: [inStock] }) },
    allowedTools: ['mcp__warehouse__in_stock'],
  },
})) {
  if (message.type === 'result' && message.subtype === 'success') console.log(message.result)
}
