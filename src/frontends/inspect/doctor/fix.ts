// Turns the findings' repairs into changes that can be shown and applied.
import { chmodSync, rmSync, statSync } from 'node:fs'
import { createPatch } from 'diff'
import { UserError } from '../../../base/errors.ts'
import { isObject, parseJson } from '../../../base/schema.ts'
import { objectAt, pluginFiles } from '../../../setup/plugins/state.ts'
import { settingsFile } from '../../../setup/project.ts'
import { readText } from '../../../setup/reading/files.ts'
import type { Places } from '../../../setup/types.ts'
import { setJsonValue } from '../../../store/json-edit.ts'
import { updateTextFile } from '../../../store/json-file.ts'
import { repeatedKeys } from '../../../store/json-syntax.ts'
import type { Diagnosis } from './diagnose.ts'
import type { Finding } from './finding.ts'

export interface Repair {
  file: string
  /** A unified diff without its header, or a line that names a change of mode. */
  diff: string
  apply(): Promise<void>
}

export function planRepairs({ findings, places }: Diagnosis): Repair[] {
  const edited = new Set(findings.flatMap(({ file, repair }) => (repair ? file : [])))
  const scripts = new Set(findings.flatMap(({ needsRunBit }) => needsRunBit ?? []))
  const edits = [...edited].flatMap((file) => {
    const before = readText(file, []) ?? ''
    // With a key repeated, a path into the file could lead to the wrong one.
    if (file.endsWith('.json') && repeatedKeys(before).length > 0) return []
    const after = findings.filter((finding) => finding.file === file).reduce(repaired, before)
    return after === before ? [] : edit(file, before, after)
  })
  const modes = [...scripts].map((file) => ({ file, diff: 'chmod +x\n', apply: async () => makeExecutable(file) }))
  // One change to a file in a round, so that each diff starts from what is on disk.
  return [...edits, ...modes, ...(edited.has(settingsFile(places, 'user')) ? [] : tutorialSettingsMove(places))]
}

/** A repair throws where another fault is in its way, such as a list in place of an object. Its finding then stays. */
function repaired(text: string, { repair }: Finding): string {
  try {
    return repair?.(text) ?? text
  } catch {
    return text
  }
}

/** Moves the keys of `plugins/settings.json` into the user's settings, where those already there win. */
function tutorialSettingsMove(places: Places): Repair[] {
  const [source, target] = [pluginFiles(places, {}).settings, settingsFile(places, 'user')]
  const moved = readText(source, []) ?? ''
  const before = readText(target, []) ?? '{}\n'
  const [keys, present] = [parseJson(moved), parseJson(before)]
  if (!isObject(keys) || !isObject(present)) return []
  const { enabledPlugins, alwaysThinkingEnabled, ...others } = keys
  if (Object.keys(others).length > 0) return []
  const plugins = { ...objectAt(enabledPlugins), ...objectAt(present.enabledPlugins) }
  const withPlugins = setJsonValue(before, ['enabledPlugins'], plugins)
  const after = setJsonValue(
    withPlugins,
    ['alwaysThinkingEnabled'],
    present.alwaysThinkingEnabled ?? alwaysThinkingEnabled,
  )
  const remove = async (): Promise<void> => rmSync(source)
  return [edit(target, before, after), { file: source, diff: diffOf(moved, ''), apply: remove }]
}

function edit(file: string, before: string, after: string): Repair {
  const change = (text: string): string => {
    if (text && text !== before) throw new UserError(`${file} changed while it was being repaired. Try again.`)
    return after
  }
  return { file, diff: diffOf(before, after), apply: () => updateTextFile(file, change) }
}

function diffOf(before: string, after: string): string {
  return createPatch('', before, after).replace(/^[\s\S]*?(?=^@@|(?![\s\S]))/m, '')
}

/** Adds the run bit wherever the read bit is set. */
function makeExecutable(file: string): void {
  const { mode } = statSync(file)
  chmodSync(file, mode | ((mode & 0o444) >> 2))
}
