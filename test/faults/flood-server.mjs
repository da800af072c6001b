// An MCP server that streams as many mebibytes as it is asked for: in one answer, as lines of log, or to stderr.
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { createResponder } from '../mcp/support/protocol.mjs'

const MEBIBYTE = 'x'.repeat(2 ** 20)
const LOG_LINES = `${'x'.repeat(1023)}\n`.repeat(1024)
const respond = createResponder({ tools: ['answer', 'log', 'stderr', 'echo'].map((name) => ({ name })) })

async function pour(stream, piece, times) {
  for (let count = 0; count < times; count++) if (!stream.write(piece)) await once(stream, 'drain')
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line)
  const { name, arguments: input } = request.params ?? {}
  if (name === 'log') await pour(process.stdout, LOG_LINES, input.size)
  if (name === 'stderr') await pour(process.stderr, MEBIBYTE, input.size)
  if (name === 'answer') {
    process.stdout.write(`{"jsonrpc":"2.0","id":${request.id},"result":{"content":[{"type":"text","text":"`)
    await pour(process.stdout, MEBIBYTE, input.size)
    console.log('"}]}}')
  } else if (request.id !== undefined) console.log(JSON.stringify(await respond(request)))
}
