// Reports the typos that a diff adds, and exits 1 if there are any.
//   git diff main | node typo-linter.mjs
import { text } from 'node:stream/consumers'
import { query } from 'reins'

const diff = await text(process.stdin)
if (diff.trim() === '') process.exit(0)

const typo = {
  type: 'object',
  required: ['file', 'line', 'wrong', 'right'],
  properties: {
    file: { type: 'string' },
    line: { type: 'integer' },
    wrong: { type: 'string' },
    right: { type: 'string' },
  },
}

const linting = query({
  // Sent as written, so that an `@name` or a `/word` in the diff stays text.
  prompt: [{ type: 'user', message: { role: 'user', content: diff }, client_composed: true }],
  options: {
    systemPrompt: 'You are given a diff. List the misspelt words in the lines that it adds.',
    tools: [],
    settingSources: [],
    outputFormat: {
      type: 'json_schema',
      schema: { type: 'object', required: ['typos'], properties: { typos: { type: 'array', items: typo } } },
    },
  },
})

for await (const message of linting) {
  if (message.type !== 'result') continue
  if (message.subtype !== 'success' || message.is_error)
    throw new Error(message.subtype === 'success' ? message.result : message.errors.join('\n'))
  const { typos } = /** @type {{ typos: Record<string, string>[] }} */ (message.structured_output)
  for (const { file, line, wrong, right } of typos) console.log(`${file}:${line}: "${wrong}" should be "${right}"`)
  process.exitCode = typos.length > 0 ? 1 : 0
}
