// JSON.parse takes any depth, but JSON.stringify and all that recurses run out of stack on what it returns.
const MAX_LEVELS = 200

export const NESTED_TOO_DEEPLY = `nested more than ${MAX_LEVELS} levels deep`

export function isTooDeep(value: unknown, levelsLeft = MAX_LEVELS): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1))
}
