// macOS ships bash 3.2, which finds the end of `$(…)` by counting brackets and quotes instead of parsing. In the usual
// `git commit -m "$(cat <<'EOF' …)"`, an apostrophe is then a syntax error, and text after a `)` runs as commands that
// the permission check never saw. Quoted and handed to `eval`, the inside is parsed properly.
import { forEachChild, parse, type SyntaxNode } from 'unbash'
import type { Env } from '../../base/env.ts'
import { run } from '../../base/process.ts'
import type { ToolContext } from '../types.ts'
import { quote } from './quote.ts'

const PATIENCE_MS = 5000
const verdicts = new WeakMap<Env, Promise<boolean>>()

/** The command in a form that this shell reads as a current bash would. */
export async function adapted(command: string, shell: string, { env, workspace }: ToolContext): Promise<string> {
  if (!verdicts.has(env)) verdicts.set(env, isOldBash(shell, env, workspace.cwd))
  return (await verdicts.get(env)) ? withQuotedSubstitutions(command) : command
}

async function isOldBash(shell: string, env: Env, cwd: string): Promise<boolean> {
  const { stdout } = await run(shell, ['--version'], { cwd, env, timeoutMs: PATIENCE_MS })
  return /^GNU bash, \S+ 3\./.test(stdout)
}

function withQuotedSubstitutions(script: string): string {
  let result = ''
  let position = 0
  for (const { pos, end } of outermostSubstitutions(parse(script)).sort((a, b) => a.pos - b.pos)) {
    const start = script.indexOf('(', pos) + 1
    const inside = script.slice(start, end - ')'.length)
    result += `${script.slice(position, start)}eval ${quoteWithBraces(withQuotedSubstitutions(inside))})`
    position = end
  }
  return result + script.slice(position)
}

/** Its brace expansion also looks into a substitution, and would split `"{a,b}"` there in spite of the quotes. */
function quoteWithBraces(text: string): string {
  return quote(text).replace(/[{},]/g, "'\\$&'")
}

/** Those that a count of brackets could get wrong. Backticks are left to the permission check. */
function outermostSubstitutions(node: SyntaxNode): SyntaxNode[] {
  if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') {
    return /^[$<>](\\\n)*\(/.test(node.text) && node.text.endsWith(')') && /\n|\bcase\b/.test(node.text) ? [node] : []
  }
  const found: SyntaxNode[] = []
  forEachChild(node, (child) => void found.push(...outermostSubstitutions(child)))
  return found
}
