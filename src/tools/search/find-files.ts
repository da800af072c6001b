import { statSync } from 'node:fs'
import { type Env, isOn } from '../../base/env.ts'
import type { Scope } from '../glob.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import { Listing, namesIn } from './listing.ts'
import { ripgrep, SKIP_VERSION_CONTROL } from './ripgrep.ts'

const MAX_FILES = 100

export async function findFiles({ start, folder, glob }: Scope, context: ToolContext): Promise<ToolResult> {
  const started = Date.now()
  if (!isFolder(start)) throw new Error(`There is no folder ${start}.`)
  const args = ['--files', '--null', '--glob', glob, ...SKIP_VERSION_CONTROL, ...reach(context.env), '.']
  const found = isFolder(folder) ? await ripgrep(args, folder, context) : { text: '' }
  const listing = new Listing(folder, context)
  const matches = namesIn(found).filter(listing.mayRead)
  const filenames = listing.newestFirst(matches).slice(0, MAX_FILES).reverse().map(listing.shown)
  const truncated = matches.length > MAX_FILES
  const more =
    truncated && `[Truncated to the newest ${MAX_FILES} of ${matches.length} files. Narrow the pattern or the path.]`
  return {
    content: [filenames.join('\n') || 'No files found', more, found.caveat].filter(Boolean).join('\n'),
    details: {
      filenames,
      numFiles: filenames.length,
      truncated,
      durationMs: Date.now() - started,
      totalMatches: matches.length,
      countIsComplete: !found.caveat,
    },
  }
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true
}

function reach(env: Env): string[] {
  const holds = (name: string): boolean => !env[name] || isOn(env, name)
  return [
    holds('CLAUDE_CODE_GLOB_NO_IGNORE') ? '--no-ignore' : '--ignore',
    holds('CLAUDE_CODE_GLOB_HIDDEN') ? '--hidden' : '--glob=!.*',
  ]
}
