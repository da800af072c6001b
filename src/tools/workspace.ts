export interface Todo {
  content: string
  status: 'pending' | 'in_progress' | 'completed'
  activeForm?: string
}

/** What one agent's tools remember between calls. */
export interface Workspace {
  /** The launch folder, or the agent's worktree. */
  readonly root: string
  cwd: string
  /** Whether a `cd` to this folder carries over to the next command. */
  mayStayIn(folder: string): boolean
  /** Files that the model has seen, by real path, as they were then. */
  readonly seen: Map<string, { version: string; partial: boolean }>
  todos: Todo[]
}

export function createWorkspace(root: string, mayStayIn: Workspace['mayStayIn']): Workspace {
  return { root, cwd: root, mayStayIn, seen: new Map(), todos: [] }
}
