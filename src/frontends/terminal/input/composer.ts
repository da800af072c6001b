// The prompt: the library's editor, with our mark before it and our rules for what is pasted into it.
import type { AutocompleteProvider, TUI } from '@earendil-works/pi-tui'
import { Editor } from '@earendil-works/pi-tui/dist/components/editor.js'
import { printable } from '../../../base/text.ts'
import { isKey } from '../keys.ts'
import type { Screen } from '../screen.ts'
import { accent, dim, magenta, type Paint, yellow } from '../style.ts'
import { asImageMention } from './mentions.ts'

const PASTE_START = '\x1b[200~'
const PASTE_END = '\x1b[201~'
const ESCAPE = '\x1b'
const BACKSPACE = '\x7f'
/** The editor would turn tabs into spaces, which breaks a pasted Makefile or patch. */
const TAB_STAND_IN = '␉'
const KEY_ALIASES = [
  ['ctrl+p', '\x1b[A'],
  ['ctrl+n', '\x1b[B'],
] as const
const PREFIX_PAINTS: Record<string, Paint> = { '!': yellow, '#': magenta }
const LIST_THEME = { selectedPrefix: accent, selectedText: accent, description: dim, scrollInfo: dim, noMatch: dim }

export class Composer {
  onSubmit: (text: string) => void = () => {}
  /** When a key last left a draft in the editor. */
  lastTypedAt = 0
  private readonly editor: Editor
  /** The draft that the open list was made for, and whether it already ends in a whole path. */
  private listed = { text: '', isWhole: false }

  constructor(screen: Screen) {
    // The editor only asks its host for the terminal's height and for a new frame.
    const host: Pick<TUI, 'terminal' | 'requestRender'> = screen
    this.editor = new Editor(
      host as TUI,
      { borderColor: dim, selectList: LIST_THEME },
      { paddingX: 2, autocompleteMaxVisible: 8 },
    )
    // It would wait 20 ms after each key of a mention, which is longer than our search takes.
    Object.assign(this.editor, { getAutocompleteDebounceMs: () => 0 })
    this.editor.focused = true
    this.editor.onSubmit = (text) => text && this.onSubmit(fromEditor(text))
  }

  get text(): string {
    return fromEditor(this.editor.getExpandedText())
  }

  set text(text: string) {
    this.editor.setText(toEditor(text))
  }

  get isEmpty(): boolean {
    return this.editor.getText() === ''
  }

  get firstCharacter(): string {
    return this.editor.getLines()[0]?.charAt(0) ?? ''
  }

  get isCompleting(): boolean {
    return this.editor.isShowingAutocomplete()
  }

  remember(text: string): void {
    this.editor.addToHistory(toEditor(text))
  }

  completeWith(provider: AutocompleteProvider): void {
    const getSuggestions: AutocompleteProvider['getSuggestions'] = async (lines, ...rest) => {
      const text = lines.join('\n')
      const suggestions = await provider.getSuggestions(lines, ...rest)
      const { prefix = '', items = [] } = suggestions ?? {}
      // The list of a `!` command was asked for, so Enter must pick from it and not run the command on the whole folder.
      const isMention = prefix.startsWith('@') && !text.startsWith('!')
      this.listed = { text, isWhole: isMention && (prefix.endsWith('/') || items[0]?.value === prefix) }
      return suggestions
    }
    this.editor.setAutocompleteProvider({ ...provider, getSuggestions })
  }

  handleKey(key: string): void {
    if (key.startsWith(PASTE_START)) this.paste(key.slice(PASTE_START.length, -PASTE_END.length))
    else this.press(KEY_ALIASES.find(([name]) => isKey(key, name))?.[1] ?? key)
    this.lastTypedAt = this.isEmpty ? 0 : Date.now()
  }

  rows(width: number): string[] {
    const paint = PREFIX_PAINTS[this.firstCharacter]
    this.editor.borderColor = paint ?? dim
    return this.editor.render(width).map((row, index) => (index === 1 ? (paint ?? accent)('>') + row.slice(1) : row))
  }

  private press(key: string): void {
    const { editor, listed, isCompleting } = this
    const before = editor.getText()
    // Enter sends, unless there is something to pick: a quick typist's list was made for fewer letters.
    if (isCompleting && isKey(key, 'enter') && (listed.isWhole || listed.text !== before)) editor.handleInput(ESCAPE)
    if (isKey(key, 'up', 'down')) listed.isWhole = false
    editor.handleInput(key)
    if (isCompleting && !this.isCompleting && editor.getText().length > before.length) this.listFolder()
  }

  /** The editor closes its list after a choice. Typing a chosen folder's slash again opens the list of that folder. */
  private listFolder(): void {
    const { line, col } = this.editor.getCursor()
    if (this.editor.getLines()[line]?.[col - 1] === '/')
      for (const key of [BACKSPACE, '/']) this.editor.handleInput(key)
  }

  private paste(text: string): void {
    const isCommand = this.firstCharacter === '!'
    this.editor.handleInput(PASTE_START + toEditor((!isCommand && asImageMention(text)) || text) + PASTE_END)
  }
}

function toEditor(text: string): string {
  return printable(text.replace(/\r\n?/g, '\n')).replaceAll('\t', TAB_STAND_IN)
}

function fromEditor(text: string): string {
  return text.replaceAll(TAB_STAND_IN, '\t')
}
