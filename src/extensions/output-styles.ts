import type { OutputStyle, Setup } from '../setup/types.ts'

const DEFAULT_STYLE = 'Default'

const BUILTIN_STYLES: OutputStyle[] = [
  {
    name: 'Proactive',
    description: 'Decides routine matters alone and keeps going',
    prompt:
      'Start on the work at once. Settle routine questions with a sensible choice, and list those choices at the end. ' +
      'Stop to ask only before a step that is costly or hard to undo.',
  },
  {
    name: 'Concise',
    description: 'Answers in as few words as will do',
    prompt:
      'Give the result first and stop when it is said: no preamble, narration or recap. ' +
      'Do the work as thoroughly as ever, and never leave out an error or a risk to save words.',
  },
  {
    name: 'Explanatory',
    description: 'Explains its choices as it works',
    prompt:
      'The user wants to understand this codebase. Around each significant change, add a short note headed "Insight": ' +
      'why this approach, what it was weighed against, and which pattern of the project it follows. ' +
      'Keep these notes in the conversation, out of the code.',
  },
  {
    name: 'Learning',
    description: 'Leaves small, instructive pieces for you to write',
    prompt:
      'The user learns by doing. Write the routine parts yourself and explain your choices briefly. ' +
      'Where a few lines hold a real decision, leave one TODO(human) comment in their place, say what they must do ' +
      'and what to weigh, and wait. Then review what the user wrote.',
  },
].map((style) => ({ ...style, keepCodingInstructions: true, origin: { scope: 'builtin', file: 'built-in' } }))

/** `undefined` for the default style. */
export function activeOutputStyle({ outputStyles, settings }: Setup): OutputStyle | undefined {
  const wanted = settings.outputStyle?.toLowerCase()
  const isWanted = ({ name }: OutputStyle): boolean => name.toLowerCase() === wanted
  return outputStyles.find((style) => style.forced) ?? outputStyles.find(isWanted) ?? BUILTIN_STYLES.find(isWanted)
}

export function outputStyleNames({ outputStyles }: Setup): string[] {
  return [...new Set([DEFAULT_STYLE, ...[...BUILTIN_STYLES, ...outputStyles].map(({ name }) => name)])]
}
