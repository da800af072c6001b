// The writes of an install: the copy, its record and its setting. A step that fails undoes those before it.
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { type InstallRecord, type InstallScope, type PluginFiles, readInstalls } from '../../../setup/plugins/state.ts'
import { saveSetting } from '../../../setup/settings/save.ts'
import { choiceAt } from '../choices.ts'
import { filesOf, type PluginContext, strictly } from '../context.ts'
import { placeInCache, retire } from './cache.ts'
import { changeRecords, isSameSlot, type Slot } from './records.ts'
import { installPackages, type Staged } from './stage.ts'

type Placing = Slot & Pick<InstallRecord, 'auto'>

export class Transaction {
  private readonly context: PluginContext
  private readonly files: PluginFiles
  /** Latest first. */
  private readonly undoSteps: (() => unknown)[] = []
  private readonly superseded: string[] = []

  static async run(context: PluginContext, work: (transaction: Transaction) => Promise<void>): Promise<void> {
    const transaction = new Transaction(context)
    try {
      await work(transaction)
    } catch (error) {
      for (const undo of transaction.undoSteps) await undo()
      throw error
    }
    retire(transaction.superseded, transaction.files)
  }

  private constructor(context: PluginContext) {
    this.context = context
    this.files = filesOf(context.setup)
  }

  /** Without `isOn`, the plugin stays on or off as it is. */
  async install(plugin: Staged, { scope, projectPath, auto }: Placing, isOn?: boolean): Promise<void> {
    await this.record(plugin, { scope, projectPath, auto }, await this.place(plugin))
    if (isOn !== undefined && scope !== 'managed') await this.choose(plugin.id, scope, isOn)
  }

  /** One that the user had installed by name stays theirs, so that `prune` leaves it. */
  installDependency(plugin: Staged, slot: Slot): Promise<void> {
    const installs = readInstalls(this.files, []).filter(({ id }) => id === plugin.id)
    const isChosen = installs.some(({ record }) => isSameSlot(record, slot) && !record.auto)
    return this.install(plugin, { ...slot, auto: isChosen ? undefined : true }, true)
  }

  private async place(plugin: Staged): Promise<string> {
    const installs = strictly((problems) => readInstalls(this.files, problems))
    const same = installs.find(({ id, record }) => id === plugin.id && isCurrent(record, plugin))
    if (same) return same.record.installPath
    await installPackages(plugin, this.context)
    const { path, undo } = placeInCache(plugin, this.files)
    this.undoSteps.unshift(undo)
    return path
  }

  private async record(plugin: Staged, slot: Placing, installPath: string): Promise<void> {
    const now = new Date().toISOString()
    const before = await changeRecords(plugin.id, this.files, (records) => [
      ...records.filter((record) => !isSameSlot(record, slot)),
      {
        installedAt: now,
        ...records.find((record) => isSameSlot(record, slot)),
        ...slot,
        installPath,
        version: plugin.version,
        lastUpdated: now,
        gitCommitSha: plugin.commit,
        entryDeclarations: plugin.declarations,
        contentDigest: plugin.digest,
        sourceFolder: plugin.sourceFolder,
      },
    ])
    this.undoSteps.unshift(() => changeRecords(plugin.id, this.files, () => before))
    this.superseded.push(...before.map((record) => record.installPath))
  }

  private async choose(id: string, scope: InstallScope, isOn: boolean): Promise<void> {
    const { setup } = this.context
    const previous = choiceAt(id, scope, setup)
    await saveSetting(setup.places, scope, ['enabledPlugins', id], isOn)
    this.undoSteps.unshift(() => saveSetting(setup.places, scope, ['enabledPlugins', id], previous))
  }
}

export function isCurrent(record: InstallRecord, { digest, declarations }: Staged): boolean {
  const isSame = record.contentDigest === digest && isDeepStrictEqual(record.entryDeclarations, declarations)
  return isSame && existsSync(record.installPath)
}
