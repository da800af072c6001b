import { createInterface } from 'node:readline'
import { UserError } from '../../../base/errors.ts'

/** Never from an argument, which other users and the shell's history can see. */
export async function readClientSecret(): Promise<string> {
  const secret = process.env.MCP_CLIENT_SECRET || (await askUnseen('Client secret: '))
  if (!secret) throw new UserError('No client secret was given. Type it, or set MCP_CLIENT_SECRET.')
  return secret
}

async function askUnseen(prompt: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, terminal: process.stdin.isTTY })
  process.stderr.write(prompt)
  const { value } = await lines[Symbol.asyncIterator]().next()
  lines.close()
  process.stderr.write('\n')
  return value?.trim()
}
