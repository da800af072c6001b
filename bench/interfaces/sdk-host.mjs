// A program on either SDK. It runs rounds of queries, and prints when each had its results, and its own peak memory.
const { sdk, program, options, answer, rounds, atOnce } = JSON.parse(process.argv[2])

// Node's own report of an uncaught error quotes a whole line of a minified bundle.
process.on('uncaughtException', (error) => {
  console.error(error.message)
  process.exit(1)
})
const { query } = await import(sdk)

async function ask() {
  let last
  for await (const message of query({ prompt: 'go', options: { ...options, pathToClaudeCodeExecutable: program } }))
    if (message.type === 'result') last = { text: message.result, at: performance.timeOrigin + performance.now() }
  if (last?.text !== answer) throw new Error(`The answer was ${last?.text}`)
  return last.at
}

const ends = []
for (let round = 0; round < rounds; round++)
  ends.push(Math.max(...(await Promise.all(Array.from({ length: atOnce }, ask)))))
console.log(JSON.stringify({ ends, peakMB: process.resourceUsage().maxRSS / 1024 }))
