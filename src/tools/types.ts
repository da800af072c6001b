import type { Env } from '../base/env.ts'
import type { Infer, JsonObject, Schema } from '../base/schema.ts'
import type { InputBlock, WebQuery, WebSearchOutcome } from '../models/types.ts'
import type { Access } from '../permissions/types.ts'
import type { PermissionMode } from '../setup/types.ts'
import type { Tasks } from './tasks.ts'
import type { Workspace } from './workspace.ts'

/** Built-in, MCP and engine tools are all this type, so none can skip a step of the gate. */
export interface Tool<Input = JsonObject> {
  name: string
  description: string
  inputSchema: object
  /** The gate leaves validation to `run`, as for a schema that we did not write. */
  checksOwnInput?: boolean
  /** Puts valid input into the form that hooks and rules see, with absolute paths. No side effects. */
  normalise?(input: Input, context: ToolContext): Input
  /** No side effects. */
  describe(input: Input, context: ToolContext): CallDescription
  /** The change that `run` would make to a file, for the approval dialog. Never rejects. */
  preview?(input: Input, context: ToolContext): Promise<Hunk[] | undefined>
  /** May throw: the gate turns the error's message into a failed result. */
  run(input: Input, context: ToolContext): Promise<ToolResult>
  /** For a tool that only passes a call on: the gate treats that call as if the model had made it. */
  forward?(input: Input): { name: string; input: JsonObject }
  /** Rebuilds the model's text from `details` that a hook has replaced. */
  render?(details: unknown): string | undefined
  /** Longer text is saved to a file, and the model gets its start and end. */
  maxResultChars?: number
}

export interface CallDescription {
  /** The main argument, on one line where possible: a path, a command, a query. */
  title: string
  access: Access
}

export interface ToolResult {
  /** What the model reads. */
  content: string | InputBlock[]
  /** What hooks, hosts and screens get, in the shape that Claude Code's tool of the same name gives. */
  details?: unknown
  isError?: boolean
  /** A file that the call printed, though its input names no path. */
  shownFile?: string
  /** The call goes on as a background task, and this stands in for its result. Aborting `ending` stops it. */
  unfinished?: { result: Promise<ToolResult>; ending: AbortController }
}

export interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  lines: string[]
}

export interface ToolContext {
  callId: string
  signal: AbortSignal
  workspace: Workspace
  /** Limits are read from it and children start with it. It holds no provider key. */
  env: Env
  home: string
  /** The model that made the call may change only files that it has read. */
  mustReadFirst: boolean
  /** A private folder of this conversation, made on first use, which the model may read. */
  outputDir(): string
  /** A script to run before each shell command, if hooks have written one. */
  envFile(): string | undefined
  /** The one read check: false for a file whose text must not reach the model. `target` is its real path. */
  mayRead(path: string, target?: string): boolean
  /** Wraps a command line in the sandbox, where that is on and applies to it. `ended` settles once it is over. */
  confine(commandLine: string, access: Access, ended: Promise<unknown>): Promise<string>
  tasks: Tasks
  /** Output so far, for a screen that shows it live. Absent when nobody is watching. */
  onOutput?(text: string): void
  /** One question to the small model. Throws if it fails. */
  askSmallModel(system: string, prompt: string): Promise<string>
  /** Resolves to `undefined` once the conversation has used up its searches. */
  searchWeb(query: WebQuery): Promise<WebSearchOutcome | undefined>
  /** Whether plan mode was on when the call was made. */
  wasPlanning: boolean
  enterPlanMode(): void
  /** Returns the mode that now holds. */
  leavePlanMode(): PermissionMode
}

/** Types a tool's functions from its schema, against which the gate has checked the input. */
export function defineTool<const S extends Schema & object>(tool: { inputSchema: S } & NoInfer<Tool<Infer<S>>>): Tool {
  return tool as unknown as Tool
}
