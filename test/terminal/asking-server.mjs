// An MCP server whose one tool asks the user to fill in a form, and returns the answer.
import { createInterface } from 'node:readline'

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const requestedSchema = {
  type: 'object',
  properties: { guests: { type: 'integer' }, seat: { type: 'string', enum: ['inside', 'outside'] } },
  required: ['guests'],
}

let callId
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line)
  if (method === 'initialize') {
    const serverInfo = { name: 'form', version: '1.0.0' }
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
  } else if (method === 'tools/list') {
    send({ id, result: { tools: [{ name: 'ask', inputSchema: { type: 'object' } }] } })
  } else if (method === 'tools/call') {
    callId = id
    send({ id: 'form', method: 'elicitation/create', params: { message: 'How many are coming?', requestedSchema } })
  } else if (id === 'form') {
    send({ id: callId, result: { content: [{ type: 'text', text: JSON.stringify(result) }] } })
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: 'Method not found' } })
  }
}
