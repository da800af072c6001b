// Notification: asks the terminal for a desktop notification and rings its bell, which also works over SSH.
import { event } from './lib/hook.mjs'

const message = `Agent: ${event.message}`.replace(/\p{Cc}/gu, ' ').slice(0, 200)
console.log(JSON.stringify({ terminalSequence: `\x1b]9;${message}\x07\x07` }))
