// The "client" that the conformance tool starts. It hands the scenario's address to the test, and waits for the end.
const [test, url] = process.argv.slice(2)
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}')
await fetch(test, { method: 'POST', body: JSON.stringify({ url, ...context }) })
