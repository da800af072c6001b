/** `undefined` if the action throws. For work on files that may have vanished, or may belong to someone else. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
