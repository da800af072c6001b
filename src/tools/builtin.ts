import { askUserQuestionTool } from './ask-user-question.ts'
import { bashTool } from './bash.ts'
import { editTool } from './edit.ts'
import { enterPlanModeTool } from './enter-plan-mode.ts'
import { exitPlanModeTool } from './exit-plan-mode.ts'
import { globTool } from './glob.ts'
import { grepTool } from './grep.ts'
import { notebookEditTool } from './notebook-edit.ts'
import { readTool } from './read.ts'
import { taskStopTool } from './task-stop.ts'
import { todoWriteTool } from './todo-write.ts'
import type { Tool } from './types.ts'
import { webFetchTool } from './web-fetch.ts'
import { webSearchTool } from './web-search.ts'
import { writeTool } from './write.ts'

/** These files load at start-up, so each holds little more than its spec and imports its work when first called. */
export const BUILTIN_TOOLS: Tool[] = [
  readTool,
  writeTool,
  editTool,
  notebookEditTool,
  bashTool,
  taskStopTool,
  globTool,
  grepTool,
  webFetchTool,
  webSearchTool,
  todoWriteTool,
  askUserQuestionTool,
  enterPlanModeTool,
  exitPlanModeTool,
]
