// A program on either SDK. It runs rounds of queries, and prints when each round ended, counted from its own start.
const [sdk, pathToClaudeCodeExecutable, model, rounds, atOnce] = process.argv.slice(2)
const { query } = await import(sdk)

async function ask() {
  let answer
  for await (const message of query({ prompt: 'go', options: { model, pathToClaudeCodeExecutable } }))
    if (message.type === 'result') answer = message.result
  if (answer !== 'done') throw new Error(`The answer was ${answer}`)
}

const ends = []
try {
  for (let round = 0; round < rounds; round++) {
    await Promise.all(Array.from({ length: Number(atOnce) }, ask))
    ends.push(performance.now())
  }
  console.log(JSON.stringify(ends))
} catch (error) {
  console.error(error.message)
  process.exit(1)
}
