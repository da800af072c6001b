const PIECE_BYTES = 64 * 1024

/** Counts up to `most` line ends, and says where the last of them stops. */
export function countLineEnds(bytes: Buffer, most = Infinity): { count: number; end: number } {
  let count = 0
  let end = 0
  for (let start = 0; start < bytes.length && count < most; start += PIECE_BYTES) {
    // Searching a string costs a fraction of what a call to Buffer's indexOf does.
    const piece = bytes.toString('latin1', start, start + PIECE_BYTES)
    for (let at = piece.indexOf('\n'); at !== -1 && count < most; at = piece.indexOf('\n', at + 1)) {
      count++
      end = start + at + 1
    }
  }
  return { count, end }
}
