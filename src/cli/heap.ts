// Left alone, V8 lets its young generation grow to tens of megabytes of garbage, which also slows every fork,
// and spends more on optimising the code that handles a stream than that code takes to run.

/** A short run is over by then, and is spared loading node:v8. */
const DELAY_MS = 60
/** V8 complains on stderr of a flag that it does not know, so only releases that have been tried get it. */
const NEWEST_TRIED_NODE = 24
const NODE = Number.parseInt(process.versions.node, 10)
const FLAGS = [
  { name: 'semi-space-growth-factor', standard: 2, lean: 1 },
  ...(NODE === 20 ? [{ name: 'interrupt-budget', standard: 67_584, lean: 2_000_000 }] : []),
]

let isHeld = false

export function keepHeapSmall(): void {
  if (NODE > NEWEST_TRIED_NODE) return
  const hold = (): void => {
    isHeld = true
    setFlags('lean')
  }
  // A stored conversation is read in one go, before any timer could fire.
  if (process.argv.some((arg) => /^(-c|-r|--continue|--resume)\b/.test(arg))) hold()
  else setTimeout(hold, DELAY_MS).unref()
}

/** A code cache is valid only under the flags that it was made with. */
export function withStandardFlags<T>(action: () => T): T {
  if (!isHeld) return action()
  setFlags('standard')
  try {
    return action()
  } finally {
    setFlags('lean')
  }
}

function setFlags(kind: 'standard' | 'lean'): void {
  for (const flag of FLAGS) require('node:v8').setFlagsFromString(`--${flag.name}=${flag[kind]}`)
}
