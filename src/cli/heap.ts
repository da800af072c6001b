// Left alone, V8 lets its young generation grow to tens of megabytes of garbage, which also slows every fork.

/** A short run is over by then, and is spared loading node:v8. */
const DELAY_MS = 60
const STANDARD_GROWTH = 2
/** V8 complains on stderr of a flag that it does not know, so only releases that have been tried get it. */
const NEWEST_TRIED_NODE = 24

let isHeld = false

export function keepHeapSmall(): void {
  if (Number.parseInt(process.versions.node, 10) > NEWEST_TRIED_NODE) return
  setTimeout(() => {
    isHeld = true
    setGrowth(1)
  }, DELAY_MS).unref()
}

/** A code cache is valid only under the flags that it was made with. */
export function withStandardFlags<T>(action: () => T): T {
  if (!isHeld) return action()
  setGrowth(STANDARD_GROWTH)
  try {
    return action()
  } finally {
    setGrowth(1)
  }
}

function setGrowth(factor: number): void {
  require('node:v8').setFlagsFromString(`--semi-space-growth-factor=${factor}`)
}
