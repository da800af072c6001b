// Where instruction files are kept, and which of those places the options leave in force.
import { join } from 'node:path'
import { isOn } from '../../base/env.ts'
import { ancestors, realPath } from '../../base/paths.ts'
import { isObject } from '../../base/schema.ts'
import { isUsersFolder } from '../../setup/project.ts'
import { entriesOf, statOf } from '../../setup/reading/files.ts'
import type { Problem, Setup } from '../../setup/types.ts'
import type { Candidate, MemoryType } from './types.ts'

/** On macOS these open as CLAUDE.md, so a team may have committed one. They are read on Linux too. */
const OTHER_CASES = ['claude.md', 'Claude.md', 'CLAUDE.MD']

export class Locations {
  /** Whether the way down to the root holds no CLAUDE.md, which is when AGENTS.md stands in for it. */
  private readonly lacksClaudeFiles: boolean
  /** The CLAUDE.md files of the root and of each folder above it, outermost first. */
  private readonly chain: Map<string, Candidate[]>
  /** The `instructionFiles` option, which chooses between CLAUDE.md and AGENTS.md. */
  private readonly choice: unknown

  constructor(
    private readonly setup: Setup,
    private readonly root: string,
    private readonly problems: Problem[],
  ) {
    const options = pluginOptions(setup, 'agents-md')
    this.choice = isObject(options) ? options.instructionFiles : undefined
    // The two differ in a worktree, which starts at the repository's root wherever Reins was launched.
    const folders = [...new Set([setup.places.launchDir, root].flatMap((folder) => ancestors(folder).reverse()))]
    this.chain = new Map(folders.map((folder) => [folder, this.claudeFiles(folder)]))
    this.lacksClaudeFiles = [...this.chain.values()].every((files) => files.length === 0)
  }

  /** The most general first. */
  atStart(): Candidate[] {
    const { places, env, options } = this.setup
    const added = isOn(env, 'CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD') && options.addDirs?.length
    return [
      ...this.existing(this.root, 'Managed', [join(places.managedDir, 'CLAUDE.md')]),
      ...this.rules(join(places.managedDir, '.claude'), this.root, 'Managed'),
      ...this.existing(this.root, 'User', [join(places.claudeDir, 'CLAUDE.md')]),
      ...this.rules(places.claudeDir, this.root, 'User'),
      ...[...this.chain.keys(), ...(added ? this.setup.extraDirs : [])].flatMap((folder) => this.inFolder(folder)),
    ].filter((candidate) => this.isInForce(candidate))
  }

  inFolder(folder: string): Candidate[] {
    const own = this.chain.get(folder) ?? this.claudeFiles(folder)
    const standsIn = this.lacksClaudeFiles && own.length === 0 && this.choice !== 'claude-md'
    const agentsFiles = standsIn || this.choice === 'claude-md-and-agents-md' ? ['AGENTS.md', '.claude/AGENTS.md'] : []
    return [
      ...own.filter(({ memoryType }) => memoryType === 'Project'),
      ...this.existing(folder, 'Project', this.projectPaths(folder, agentsFiles)),
      ...this.projectPaths(folder, ['.claude']).flatMap((claudeDir) => this.rules(claudeDir, folder, 'Project')),
      ...own.filter(({ memoryType }) => memoryType === 'Local'),
    ].filter((candidate) => this.isInForce(candidate))
  }

  private claudeFiles(folder: string): Candidate[] {
    const isTop = folder === this.root || folder === this.setup.places.projectRoot
    const name = (isTop && ['CLAUDE.md', ...OTHER_CASES].find((name) => statOf(join(folder, name)))) || 'CLAUDE.md'
    return [
      ...this.existing(folder, 'Project', this.projectPaths(folder, [name, '.claude/CLAUDE.md'])),
      ...this.existing(folder, 'Local', [join(folder, 'CLAUDE.local.md')]),
    ]
  }

  /** The home folder is above most projects, but its `.claude` is the user's and no project's. */
  private projectPaths(folder: string, names: string[]): string[] {
    const isHome = isUsersFolder(join(folder, '.claude'), this.setup.places)
    return names.filter((name) => !(isHome && name.startsWith('.claude'))).map((name) => join(folder, name))
  }

  private existing(folder: string, memoryType: MemoryType, paths: string[]): Candidate[] {
    return paths.filter((path) => statOf(path)?.isFile()).map((path) => ({ path, memoryType, folder }))
  }

  private rules(claudeDir: string, folder: string, memoryType: MemoryType): Candidate[] {
    const paths = markdownBelow(join(claudeDir, 'rules'), this.problems)
    return paths.map((path) => ({ path, memoryType, folder, isRule: true }))
  }

  private isInForce({ memoryType }: Candidate): boolean {
    if (memoryType === 'Managed') return true
    const sources: readonly string[] | undefined = this.setup.options.settingSources
    return this.choice !== 'managed-only' && (sources?.includes(memoryType.toLowerCase()) ?? true)
  }
}

function pluginOptions({ settings }: Setup, plugin: string): unknown {
  const [, config] = Object.entries(settings.pluginConfigs ?? {}).find(([id]) => id.split('@')[0] === plugin) ?? []
  return isObject(config) ? config.options : undefined
}

function markdownBelow(folder: string, problems: Problem[], visited = new Set<string>()): string[] {
  const entries = entriesOf(folder, problems)
  if (entries.length === 0 || visited.has(realPath(folder))) return []
  visited.add(realPath(folder))
  return entries.flatMap(({ name }) =>
    /\.md$/i.test(name) ? [join(folder, name)] : markdownBelow(join(folder, name), problems, visited),
  )
}
