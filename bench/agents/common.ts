import { delimiter, dirname } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import type { Env } from '../../test/support/world.ts'

export const MODEL = 'claude-sonnet-4-6'

/** For the agents that would otherwise download ripgrep. */
export const PATH_WITH_RIPGREP = `${process.env.PATH}${delimiter}${dirname(rgPath)}`

export const anthropicEnv = (url: string): Env => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'test-key' })

export const optional = (argument?: string): string[] => (argument ? [argument] : [])

export const jsonLines = (entries: object[]): string => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
