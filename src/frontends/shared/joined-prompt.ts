/** A line that tells Claude Code where to split its prompt cache. It is removed, as it is not meant for the model. */
const CACHE_BOUNDARY = /^__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__(\r?\n|$)/gm

/** A system prompt that was given in parts. */
export function joinedPrompt(parts: readonly (string | undefined)[]): string {
  return parts
    .map((part) => part?.replace(CACHE_BOUNDARY, ''))
    .filter(Boolean)
    .join('\n\n')
}
