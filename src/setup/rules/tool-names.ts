/** The tools that Reins has, besides those of MCP servers. */
export const TOOL_NAMES = `Agent AskUserQuestion Bash Edit EnterPlanMode ExitPlanMode Glob Grep ListMcpResourcesTool LSP
  NotebookEdit Read ReadMcpResourceTool SendMessage Skill StructuredOutput TaskStop TodoWrite ToolSearch WebFetch
  WebSearch Write`.split(/\s+/)

/** Tools that Claude Code has or once had. To name one is no mistake, though it has no effect here. */
export const FOREIGN_TOOL_NAMES = `Artifact BashOutput Cd CronCreate CronDelete CronList EndConversation EnterWorktree
  ExitWorktree KillBash KillShell ListAgents LS Monitor MultiEdit NotebookRead PowerShell PushNotification RemoteTrigger
  ScheduleWakeup SendUserFile SlashCommand TaskCreate TaskGet TaskList TaskOutput TaskUpdate TeamCreate
  TeamDelete TodoRead WaitForMcpServers Workflow`.split(/\s+/)

const SPELLINGS = new Map([...TOOL_NAMES, ...FOREIGN_TOOL_NAMES, 'Task'].map((name) => [name.toLowerCase(), name]))

/** The name in the letter case that Claude Code insists on. */
export function properCase(name: string): string {
  return SPELLINGS.get(name.toLowerCase()) ?? name.replace(/^mcp__/i, 'mcp__')
}

export function canonicalToolName(name: string): string {
  const proper = properCase(name)
  return proper === 'Task' ? 'Agent' : proper
}

export function isKnownTool(name: string): boolean {
  return SPELLINGS.has(name.toLowerCase()) || name.startsWith('mcp__') || name.includes('*')
}

/** The spelling that permission rules and hooks use for an MCP server, a tool or a prompt. */
export function safeName(name: string): string {
  return name.replace(/[^A-Za-z0-9_-]/g, '_')
}

/** Stands for all the tools of a server. */
export function serverRuleName(server: string): string {
  return `mcp__${safeName(server)}`
}
