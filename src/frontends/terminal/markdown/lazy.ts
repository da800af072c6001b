// The Markdown renderer is loaded with the first prompt, to keep the start quick. Until then, text stays plain.
import { clean, paragraph } from '../layout.ts'

let renderer: typeof import('./render.ts') | undefined

export async function loadMarkdown(): Promise<void> {
  renderer ??= await import('./render.ts')
}

export function markdownRows(text: string, width: number): string[] {
  return renderer?.renderMarkdown(clean(text), width) ?? paragraph(text, width)
}

/** `language` is a name or a file's extension. `before` is code that came earlier, such as the start of a comment. */
export function highlighted(code: string, language: string, before = ''): string[] {
  const lines = renderer?.highlight(clean(before + code), language) ?? clean(code).split('\n')
  return lines.slice(-code.split('\n').length)
}
