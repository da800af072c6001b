export interface Todo {
  content: string
  status: 'pending' | 'in_progress' | 'completed'
  activeForm?: string
}

/** A file as the model last saw it. */
export interface Sighting {
  /** Changes whenever the file does. */
  version: string
  /** All of it, where that is known and short: a file that was only touched has not changed. */
  text?: string
  /** A limit cut the view short, so the model may take a part for the whole. */
  partial: boolean
  /** How many lines, from the top, have been shown without a gap. */
  lines?: number
}

/** What one agent's tools remember between calls. */
export interface Workspace {
  /** The launch folder, or the agent's worktree. */
  readonly root: string
  cwd: string
  /** Whether a `cd` to this folder carries over to the next command. */
  mayStayIn(folder: string): boolean
  /** Files that the model has seen, by real path, as they were then. */
  readonly seen: Map<string, Sighting>
  todos: Todo[]
}

export function createWorkspace(root: string, mayStayIn: Workspace['mayStayIn']): Workspace {
  return { root, cwd: root, mayStayIn, seen: new Map(), todos: [] }
}
