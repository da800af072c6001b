import Turndown from 'turndown'

/** Conversion blocks the process and is slower than linear, so it gets a bounded amount. */
const MAX_HTML_CHARS = 600_000
const NOT_PROSE = /<(script|style|noscript|template)\b.*?(?:<\/\1\s*>|$)/gis

export function toMarkdown(html: string): { text: string; truncated: boolean } {
  const prose = html.replace(NOT_PROSE, '')
  const converter = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced' })
  // Images inlined as data would fill the page.
  converter.addRule('image', { filter: 'img', replacement: (_, image) => image.getAttribute('alt') ?? '' })
  return { text: converter.turndown(prose.slice(0, MAX_HTML_CHARS)), truncated: prose.length > MAX_HTML_CHARS }
}
