/** How many items two texts or lists share at their start, and how many of the rest at their end. */
export function commonEnds(
  a: string | readonly string[],
  b: string | readonly string[],
): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length)
  let head = 0
  while (head < shortest && a[head] === b[head]) head++
  let tail = 0
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++
  return { head, tail }
}
