// Tells which key an input is. Nearly all are plain characters, and those skip the library's many parsers.
import {
  type Keybinding,
  KeybindingsManager,
  setKeybindings,
  TUI_KEYBINDINGS,
} from '@earendil-works/pi-tui/dist/keybindings.js'
import { type KeyId, matchesKey } from '@earendil-works/pi-tui/dist/keys.js'

export function isKey(input: string, ...names: KeyId[]): boolean {
  if (!isCharacter(input)) return names.some((name) => matchesKey(input, name))
  const lower = input.toLowerCase()
  return names.includes((input === ' ' ? 'space' : input === lower ? input : `shift+${lower}`) as KeyId)
}

export function isCancel(input: string): boolean {
  return isKey(input, 'escape', 'ctrl+c')
}

export function isCharacter(input: string): boolean {
  return input.length === 1 && input >= ' ' && input <= '~'
}

/** The editor tries some thirty bindings before it inserts a character, and none of them is one. */
class Bindings extends KeybindingsManager {
  override matches(input: string, binding: Keybinding): boolean {
    return !isCharacter(input) && super.matches(input, binding)
  }
}

setKeybindings(new Bindings(TUI_KEYBINDINGS))
