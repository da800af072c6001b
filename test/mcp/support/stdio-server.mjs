// Serves protocol.mjs on stdio, with the options in the file that SERVER_OPTIONS names. It logs to stdout, as many do.
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { createResponder } from './protocol.mjs'

const send = (message) => message && console.log(JSON.stringify(message))
const options = JSON.parse(readFileSync(process.env.SERVER_OPTIONS, 'utf8'))
const respond = createResponder(options, send)

console.log('Starting up\n{"level":"info"}')
for await (const line of createInterface({ input: process.stdin })) {
  if (!options.silent) respond(JSON.parse(line)).then(send)
}
