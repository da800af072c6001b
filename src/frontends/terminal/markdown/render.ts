import { Markdown, type MarkdownTheme } from '@earendil-works/pi-tui/dist/components/markdown.js'
import { setCapabilities } from '@earendil-works/pi-tui/dist/terminal-image.js'
import { accent, blue, bold, dim, italic, plain, strikethrough, underline } from '../style.ts'
import { highlight } from './highlight.ts'

export { highlight }

// A link's address is always written out, so that its text cannot hide where it leads.
setCapabilities({ images: null, trueColor: false, hyperlinks: false })

const THEME: MarkdownTheme = {
  heading: bold,
  link: blue,
  linkUrl: dim,
  code: accent,
  codeBlock: plain,
  codeBlockBorder: () => '',
  quote: plain,
  quoteBorder: dim,
  hr: dim,
  listBullet: dim,
  bold,
  italic,
  strikethrough,
  underline,
  highlightCode: (code, language = '') => highlight(code, language),
}

const CODE_OR_LINK_OR_DUNDER = /(`+).*?\1|\]\(.*?\)|\b(__[a-z]\w*__)\b/gs

export function renderMarkdown(text: string, width: number): string[] {
  const options = { preserveOrderedListMarkers: true, renderLatex: false }
  // The library would leave the hashes before a lesser heading, and make a bold "init" of `__init__.py`.
  const source = text
    .replace(/^#{3,6} /gm, '## ')
    .replace(CODE_OR_LINK_OR_DUNDER, (match, _, dunder) => (dunder ? `\`${dunder}\`` : match))
  const rows = new Markdown(source, 0, 0, THEME, undefined, options).render(width).map((row) => row.trimEnd())
  return rows.slice(Math.max(0, rows.findIndex(Boolean)), rows.findLastIndex(Boolean) + 1)
}
