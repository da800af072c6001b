import { proseOf } from './markdown.ts'

const MENTION = /(?<=^|[\s([*_])@(?:"([^"\n]+)"|((?:\\ |[^\s"])+))/g
const CLOSING_PUNCTUATION = /[.,;:!?)\]*']{1,4}$/

/** What follows each `@` outside code, once each, without the punctuation of the sentence around it. */
export function findMentions(text: string): string[] {
  if (!text.includes('@')) return []
  const mentions = [...proseOf(text).matchAll(MENTION)].map(
    ([, quoted, bare = '']) => quoted ?? bare.replaceAll('\\ ', ' ').replace(CLOSING_PUNCTUATION, ''),
  )
  return [...new Set(mentions)].filter(Boolean)
}
