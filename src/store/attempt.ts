/** Folders are live: anything in one may vanish, or belong to someone else. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
