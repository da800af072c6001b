// Text on its way from GitHub to the model, and back. Code is left as it is: it hides nothing and does nothing.
import { fromMarkdown } from 'mdast-util-from-markdown'
import { headAndTail, printable } from '../../base/text.ts'
import type { Redact } from './secrets.ts'

interface Node {
  type: string
  position?: { start: { offset?: number }; end: { offset?: number } }
  children?: Node[]
}

/** GitHub takes 65,536 characters. The rest is room for our own heading and links. */
const MAX_COMMENT_CHARS = 60_000
const MAX_TEXT_CHARS = 58_000
const MAX_PASSES = 8
const INVISIBLE = /\p{Cf}|[\u{E0100}-\u{E01EF}]/gu

/** Removes what a reader of the page cannot see, as it could hide orders from whoever called the agent. */
export function visibleText(markdown: string): string {
  return outsideCode(printable(markdown).replace(INVISIBLE, ''), (prose) =>
    prose
      .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
      .replace(/!\[[^[\]]+\]/g, '![]')
      .replace(/(\]\([^\s()]*)\s+(?:"[^"]*"|'[^']*'|\([^()]*\))\s*\)/g, '$1)')
      .replace(/^ {0,3}\[(?!\^)[^[\]]+\]:\s*(\S+).*$/gm, '$1')
      .replace(/<[a-z][^<>]*>/gi, (tag) =>
        tag.replace(/\s(?!href=|src=)[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)/g, ''),
      ),
  )
}

/** The model's words as a comment: with no secret, no HTML, no image that would load and no mention that would notify. */
export function publishable(markdown: string, redact: Redact, limit = MAX_TEXT_CHARS): string {
  const text = outsideCode(headAndTail(redact(printable(markdown)), limit), defuse)
  // Escaping makes the text longer. Cutting it afterwards could break a code fence, so start again with less.
  return text.length <= MAX_COMMENT_CHARS ? text : publishable(markdown, redact, limit * 0.7)
}

function defuse(prose: string): string {
  return prose
    .replace(/<(?!https?:\/\/[^\s<>]+>|\/?(?:details|summary|br)>)/g, '&lt;')
    .replaceAll('![', '&#33;[')
    .replace(/(?<![a-z\d]|\S\/)(@|&commat;|&#0*64;|&#x0*40;)(?!\u200B)/gi, '$1\u200B')
}

/** A change may shift what counts as code, so it is repeated until the text settles. */
function outsideCode(markdown: string, change: (prose: string) => string, passesLeft = MAX_PASSES): string {
  if (passesLeft === 0) return change(markdown)
  const edges = [0, ...codeEdges(fromMarkdown(markdown))]
  const parts = edges.map((start, index) => markdown.slice(start, edges[index + 1]))
  const changed = parts.map((part, index) => (index % 2 === 0 ? change(part) : part)).join('')
  return changed === markdown ? markdown : outsideCode(changed, change, passesLeft - 1)
}

function codeEdges({ type, position, children = [] }: Node): number[] {
  if (type !== 'code' && type !== 'inlineCode') return children.flatMap(codeEdges)
  return [position?.start.offset ?? 0, position?.end.offset ?? 0]
}

/** A name that someone else chose, such as a branch's or a file's. */
export function codeSpan(name: string): string {
  return `\`${name.replace(/[`\n]/g, ' ')}\``
}
