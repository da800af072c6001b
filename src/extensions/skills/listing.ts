import { type Env, positiveInteger } from '../../base/env.ts'
import { charactersIn, clip } from '../../base/text.ts'
import type { Settings } from '../../setup/settings/schema.ts'
import type { Skill } from '../../setup/types.ts'

const DEFAULT_BUDGET_FRACTION = 0.01
const FALLBACK_BUDGET = 8000
const MAX_DESCRIPTION = 1536
/** Anything shorter tells the model no more than the name does. */
const MIN_DESCRIPTION = 40

export interface ListingLimits {
  /** Absent where no model has been chosen, as in `doctor`. */
  contextWindow?: number
  settings: Settings
  env: Env
}

/**
 * One line for each skill that the model may use. Over the budget, the longest descriptions are shortened first, and
 * then the last ones are left out. Every name stays, whatever the budget, so that every skill can be reached.
 */
export function skillListing(skills: readonly Skill[], limits: ListingLimits): string {
  const offered = skills.filter((skill) => skill.modelInvocable)
  const descriptions = offered.map(({ description }) => description.replace(/\s+/g, ' ').trim())
  let room = budgetOf(limits) - offered.reduce((sum, { name }) => sum + `- ${name}\n`.length, 0)
  const share = Math.max(MIN_DESCRIPTION, fairShare(descriptions, room))
  const limit = Math.min(share, limits.settings.skillListingMaxDescChars ?? MAX_DESCRIPTION)
  const lines = offered.map(({ name }, index) => {
    const description = descriptions[index] ? `: ${clip(descriptions[index], limit)}` : ''
    if (description.length > room) return `- ${name}`
    room -= description.length
    return `- ${name}${description}`
  })
  return lines.join('\n')
}

/** A plugin's skill also answers to its bare name, while no other skill has it. */
export function findSkill(skills: readonly Skill[], name: string): Skill | undefined {
  const wanted = name.trim().replace(/^\//, '')
  const exact = skills.find(({ name }) => name === wanted) ?? skills.find(({ alias }) => alias === wanted)
  if (exact) return exact
  const namesakes = skills.filter(
    ({ name, alias, origin: { plugin } }) => plugin && [name, alias].includes(`${plugin.name}:${wanted}`),
  )
  return namesakes.length === 1 ? namesakes[0] : undefined
}

function budgetOf({ contextWindow, settings, env }: ListingLimits): number {
  const fraction = settings.skillListingBudgetFraction ?? DEFAULT_BUDGET_FRACTION
  const fixed = positiveInteger(env, 'SLASH_COMMAND_TOOL_CHAR_BUDGET')
  return fixed ?? (contextWindow ? charactersIn(contextWindow * fraction) : FALLBACK_BUDGET)
}

/** The greatest length to which all descriptions can be cut and still fit together. */
function fairShare(descriptions: readonly string[], room: number): number {
  const lengths = descriptions.map(({ length }) => length).sort((a, b) => a - b)
  let left = room - ': '.length * lengths.length
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index))
    if (length > share) return share
    left -= length
  }
  return Number.POSITIVE_INFINITY
}
