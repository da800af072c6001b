// A language server that pushes a diagnostic for each line with BAD in it, and exits on CRASH.
import { appendFileSync } from 'node:fs'
import { createMessageConnection } from 'vscode-jsonrpc/node'

appendFileSync('starts', `${process.pid}\n`)
const connection = createMessageConnection(process.stdin, process.stdout)

async function check(uri, text) {
  if (text.includes('CRASH')) process.exit(3)
  const [label] = await connection.sendRequest('workspace/configuration', { items: [{ section: 'toy.label' }] })
  const diagnostics = text.split('\n').flatMap((content, line) => {
    const start = { line, character: 0 }
    return content.includes('BAD') ? { range: { start, end: start }, message: `${label} ${content}` } : []
  })
  connection.sendNotification('textDocument/publishDiagnostics', { uri, diagnostics })
}

connection.onRequest('initialize', () => ({ capabilities: { textDocumentSync: 1 } }))
// It never answers `shutdown`, and would outlive its input.
connection.onRequest('shutdown', () => new Promise(() => {}))
setInterval(() => {}, 1000)
connection.onNotification('textDocument/didOpen', ({ textDocument }) => check(textDocument.uri, textDocument.text))
connection.onNotification('textDocument/didChange', ({ textDocument, contentChanges }) =>
  check(textDocument.uri, contentChanges[0].text),
)
connection.listen()
