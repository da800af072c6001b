const FENCED_BLOCK = /^[ \t>]*(`{3,}(?!.*`)|~{3,}).*(?:\n[\s\S]*?(?:^[ \t>]*\1[`~]*[ \t\r]*$|(?![\s\S]))|(?![\s\S]))/
const CODE_SPAN = /(?<!`)(?<ticks>`{1,2})(?!`).+?(?<!`)\k<ticks>(?!`)/
const COMMENT = /<!--(?:(?!<!--)[\s\S])*?-->/

const CODE_OR_COMMENT = new RegExp(`${FENCED_BLOCK.source}|${CODE_SPAN.source}|${COMMENT.source}`, 'gm')
const BLOCK_OR_COMMENT = new RegExp(`${FENCED_BLOCK.source}|^ {0,3}${COMMENT.source}[ \\t]*\\n?`, 'gm')

/** The text without its code and comments. */
export function proseOf(markdown: string): string {
  return markdown.replace(CODE_OR_COMMENT, ' ')
}

/** Comments that stand on their own are notes for maintainers. Those in code blocks are examples, and stay. */
export function withoutComments(markdown: string): string {
  if (!markdown.includes('<!--')) return markdown
  return markdown.replace(BLOCK_OR_COMMENT, (match, fence) => (fence ? match : ''))
}
