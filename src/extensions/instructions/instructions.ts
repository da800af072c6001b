// The instruction files of one agent: those that it starts with, and those that a file it touches brings in.
import { dirname, join } from 'node:path'
import { isOn } from '../../base/env.ts'
import { ancestors, isInside, realPath } from '../../base/paths.ts'
import type { Problem, Setup } from '../../setup/types.ts'
import { matchesPaths } from './globs.ts'
import { Locations } from './locations.ts'
import { autoMemoryPath, isMemoryOn, readMemoryIndex } from './memory-index.ts'
import { Reader } from './reader.ts'
import type { Candidate, InstructionFile, LoadReason, MemoryType, ReadChecks } from './types.ts'

/** A file that has been read and that the model does not have yet. */
type Found = Candidate & { text: string; globs?: string[] }

const LABELS: Record<MemoryType, string> = {
  Managed: "the organisation's policy",
  User: "the user's own, for every project",
  Project: "the project's, shared with the team",
  Local: "the user's own, for this project",
}

export class Instructions {
  /** Grows as files are met. Each problem is here once. */
  readonly problems: Problem[] = []
  /** Holds the auto-memory folder once its index has loaded: the model may read the notes that the index names. */
  memoryFolders: string[] = []
  private readonly reader: Reader
  private locations?: Locations
  /** By real path. */
  private readonly loaded = new Set<string>()
  private readonly visitedFolders = new Set<string>()
  private waitingRules: Found[] = []
  /** Tool calls run side by side, so their look-ups take turns: a file must load only once. */
  private queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly setup: () => Setup,
    private readonly checks: ReadChecks,
    private readonly root: string,
  ) {
    this.reader = new Reader(setup, checks, (problem) => this.report(problem))
  }

  /** Reads the disk afresh and forgets what was loaded before. */
  async atStart(): Promise<InstructionFile[]> {
    if (this.isOff()) return []
    this.loaded.clear()
    const files = await this.load(await this.survey(), 'session_start')
    return [...this.managedSetting(), ...withoutCopies(files), ...this.autoMemory()]
  }

  /** What a file brings in that the model does not have yet. */
  forFile(path: string): Promise<InstructionFile[]> {
    const files = this.queue.then(() => (this.isOff() ? [] : this.triggeredBy(path)))
    this.queue = files.catch(() => {})
    return files
  }

  private async triggeredBy(path: string): Promise<InstructionFile[]> {
    if (!this.locations) await this.survey()
    const nested = await this.find(
      this.newFoldersAbove(path).flatMap((folder) => this.locations?.inFolder(folder) ?? []),
    )
    const matching: Found[] = []
    for (const rule of this.waitingRules)
      if (await matchesPaths(rule.globs ?? [], rule.folder, path)) matching.push(rule)
    this.waitingRules = this.waitingRules.filter((rule) => !matching.includes(rule))
    return withoutCopies([
      ...(await this.load(nested, 'nested_traversal', path)),
      ...(await this.load(matching, 'path_glob_match', path)),
    ])
  }

  private async survey(): Promise<Found[]> {
    const problems: Problem[] = []
    this.locations = new Locations(this.setup(), this.root, problems)
    this.visitedFolders.clear()
    this.waitingRules = []
    const candidates = this.locations.atStart()
    for (const problem of problems) this.report(problem)
    return this.find(candidates)
  }

  /** Returns the files that apply at once. Rules with `paths` are kept waiting. */
  private async find(candidates: Candidate[]): Promise<Found[]> {
    const found: Found[] = []
    for (const candidate of candidates) {
      const reading = await this.reader.read(candidate)
      if (reading?.text) (reading.globs ? this.waitingRules : found).push({ ...candidate, ...reading })
    }
    return found
  }

  private async load(found: Found[], loadReason: LoadReason, triggerPath?: string): Promise<InstructionFile[]> {
    const files: InstructionFile[] = []
    for (const { path, text, memoryType, globs, folder } of found) {
      if (!this.claim(path)) continue
      const file = { path, text, memoryType, loadReason, globs, triggerPath }
      files.push(file, ...(await this.reader.imports(file, folder, (imported) => this.claim(imported))))
    }
    return files
  }

  private newFoldersAbove(path: string): string[] {
    const isInOthersWorktree = isInside(join(this.root, '.claude', 'worktrees'), path)
    if (!isInside(this.root, dirname(path)) || isInOthersWorktree) return []
    const below = ancestors(dirname(path), this.root).slice(0, -1)
    const folders = below.filter((folder) => !this.visitedFolders.has(folder)).reverse()
    for (const folder of folders) this.visitedFolders.add(folder)
    return folders
  }

  private managedSetting(): InstructionFile[] {
    const { settings, places } = this.setup()
    const path = join(places.managedDir, 'managed-settings.json')
    return settings.claudeMd
      ? [{ path, text: settings.claudeMd, memoryType: 'Managed', loadReason: 'session_start' }]
      : []
  }

  private autoMemory(): InstructionFile[] {
    const path = autoMemoryPath(this.setup())
    const text = isMemoryOn(this.setup()) ? readMemoryIndex(path) : undefined
    if (!text || !this.checks.mayRead(path)) return []
    this.memoryFolders = [dirname(path)]
    return [{ path, text, memoryType: 'User', loadReason: 'session_start', isMemory: true }]
  }

  private isOff(): boolean {
    const { options, env } = this.setup()
    return options.bare === true || isOn(env, 'CLAUDE_CODE_DISABLE_CLAUDE_MDS')
  }

  /** Marks a file as loaded. False if it already was. */
  private claim(path: string): boolean {
    const { size } = this.loaded
    return this.loaded.add(realPath(path)).size > size
  }

  private report(problem: Problem): void {
    const isKnown = this.problems.some(({ file, message }) => file === problem.file && message === problem.message)
    if (!isKnown) this.problems.push(problem)
  }
}

/** A worktree lies inside its checkout, so it finds each file twice. Copies go only now, as their imports may differ. */
function withoutCopies(files: readonly InstructionFile[]): InstructionFile[] {
  const seen = new Set<string>()
  return files.filter(({ text }) => !seen.has(text) && seen.add(text))
}

export function renderInstructions(file: InstructionFile): string {
  const lead = 'Follow these instructions. They outrank your defaults, and the more specific outranks the more general.'
  return `${lead}\n\nContents of ${file.path} (${labelOf(file)}):\n\n${file.text}`
}

function labelOf({ isMemory, globs, memoryType }: InstructionFile): string {
  if (isMemory) return 'notes from earlier conversations, which may be out of date'
  return globs ? `${LABELS[memoryType]}; applies to ${globs.join(', ')}` : LABELS[memoryType]
}
