// Builders for the files that users write.
import { fileURLToPath } from 'node:url'

const MCP_SERVER = fileURLToPath(new URL('mcp-server.mjs', import.meta.url))

/** An entry for `mcpServers` that starts the fixture server. mcp-server.mjs lists the arguments. */
export const mcpServer = (...args: string[]) => ({ command: process.execPath, args: [MCP_SERVER, ...args] })

/** Settings with one command hook, or several under one matcher. */
export const hook = (event: string, matcher: string, command: string | string[], extra?: object) => ({
  hooks: { [event]: [{ matcher, hooks: [command].flat().map((command) => ({ type: 'command', command, ...extra })) }] },
})

/** Joins the results of `hook` into one settings value. */
export function hooks(...settings: ReturnType<typeof hook>[]): ReturnType<typeof hook> {
  const joined: ReturnType<typeof hook>['hooks'] = {}
  for (const [event, groups] of settings.flatMap((each) => Object.entries(each.hooks)))
    joined[event] = [...(joined[event] ?? []), ...groups]
  return { hooks: joined }
}

/** A shell command that prints the value as JSON. */
export const printJson = (value: unknown) => `printf '%s\\n' '${JSON.stringify(value).replaceAll("'", `'\\''`)}'`

/** A shell command that prints an expression over `event`, the JSON on its input. It needs no jq. */
export const fromEvent = (expression: string) =>
  `"${process.execPath}" -p 'const event = JSON.parse(fs.readFileSync(0)); ${expression}'`

export function markdown(frontmatter: Record<string, unknown>, body: string): string {
  const fields = Object.entries(frontmatter).map(([key, value]) => `${key}: ${value}`)
  return `---\n${fields.join('\n')}\n---\n${body}\n`
}
