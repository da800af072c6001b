// Preloaded into the program. getrusage will not do: its figure starts at the size of the process that forked us.
const { readFileSync, writeFileSync } = require('node:fs')

process.on('exit', () => {
  const [, kibibytes] = readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\s*(\d+)/)
  writeFileSync(`${process.env.HOME}/peak-memory`, kibibytes)
})
