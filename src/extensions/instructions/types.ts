export type MemoryType = 'User' | 'Project' | 'Local' | 'Managed'
export type LoadReason = 'session_start' | 'nested_traversal' | 'path_glob_match' | 'include' | 'compact'

export interface InstructionFile {
  path: string
  text: string
  memoryType: MemoryType
  loadReason: LoadReason
  /** The `paths` of a rule. */
  globs?: string[]
  /** The file whose use brought this one in. */
  triggerPath?: string
  /** The file that imports this one. */
  parentPath?: string
  /** The auto-memory index. Subagents do not get it, and no hook hears of it. */
  isMemory?: true
}

/** The one read check, as the conversation's permissions give it. */
export interface ReadChecks {
  mayRead(path: string): boolean
  readsFreely(path: string): boolean
}

/** A file that exists in a place where instructions are kept. */
export interface Candidate {
  path: string
  memoryType: MemoryType
  /** The folder that it speaks for: a rule's globs start here. */
  folder: string
  isRule?: boolean
  isImport?: boolean
}
