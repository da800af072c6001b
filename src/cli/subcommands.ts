interface Subcommand {
  name: string
  alias?: string
  summary: string
  load(): Promise<{ run(args: string[]): Promise<number> }>
}

export const SUBCOMMANDS: Subcommand[] = [
  {
    name: 'doctor',
    summary: 'show what loads, and find faults in the set-up',
    load: () => import('./commands/doctor.ts'),
  },
  {
    name: 'explain',
    summary: 'show what the rules and hooks would do with a call',
    load: () => import('./commands/explain.ts'),
  },
  { name: 'test', summary: 'check that the guardrails still hold', load: () => import('./commands/test.ts') },
  {
    name: 'new',
    summary: 'write a working hook, skill, agent, rule or plugin',
    load: () => import('./commands/new.ts'),
  },
  {
    name: 'trust',
    summary: "let this project's hooks, servers and grants run",
    load: () => import('./commands/trust.ts'),
  },
  {
    name: 'undo',
    summary: "take back the agent's latest turn in this folder",
    load: () => import('./commands/undo.ts'),
  },
  { name: 'models', summary: 'list the models that you can use', load: () => import('./commands/models.ts') },
  { name: 'mcp', summary: 'add, check and sign in to MCP servers, or be one', load: () => import('./commands/mcp.ts') },
  {
    name: 'plugin',
    alias: 'plugins',
    summary: 'install and manage plugins and marketplaces',
    load: () => import('./commands/plugin.ts'),
  },
  { name: 'github', summary: 'set up the GitHub Action', load: () => import('./commands/github.ts') },
  { name: 'acp', summary: 'serve an editor over the Agent Client Protocol', load: () => import('./commands/acp.ts') },
  {
    name: 'completion',
    summary: 'print a completion script for bash, zsh or fish',
    load: () => import('./commands/completion.ts'),
  },
]
