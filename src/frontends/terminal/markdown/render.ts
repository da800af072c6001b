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
  codeBlockBorder: dim,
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

export function renderMarkdown(text: string, width: number): string[] {
  const options = { preserveOrderedListMarkers: true, renderLatex: false }
  // The library would leave the hashes before a lesser heading.
  return new Markdown(text.replace(/^#{3,6} /gm, '## '), 0, 0, THEME, undefined, options)
    .render(width)
    .map((row) => row.trimEnd())
}
