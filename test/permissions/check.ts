// Puts calls to the permission check directly. Nothing here runs a command.
import { decide } from '../../src/permissions/decide.ts'
import type { Access, Policy } from '../../src/permissions/types.ts'
import { findPlaces } from '../../src/setup/places.ts'
import { parseToolPatterns, rulesFrom } from '../../src/setup/rules/grammar.ts'
import type { World } from '../support/index.ts'

export type Terms = { allow?: string; ask?: string; deny?: string; tools?: string } & Partial<Policy>

export function policyIn(world: World, { allow = '', ask = '', deny = '', tools, ...rest }: Terms = {}): Policy {
  const env = world.env({ API_TOKEN: 'secret' })
  const origin = { scope: 'project', file: 'settings.json', line: 3 } as const
  return {
    mode: 'default',
    rules: Object.entries({ allow, ask, deny }).flatMap(([behavior, texts]) =>
      rulesFrom(parseToolPatterns(texts), behavior as 'allow', origin, world.dir),
    ),
    limits: tools ? [parseToolPatterns(tools)] : [],
    root: world.dir,
    cwd: world.dir,
    extraDirs: [],
    ownDirs: { readable: [], writable: [] },
    places: findPlaces(world.dir, env),
    settings: {},
    env,
    sandboxed: false,
    ...rest,
  }
}

export function checker(world: World, terms?: Terms) {
  const policy = policyIn(world, terms)
  const call = (tool: string, access: Access, input = {}) => decide({ tool, input, access }, policy)
  const shell = (command: string) => call('Bash', { kind: 'shell', command }, { command })
  return {
    policy,
    call,
    shell,
    read: async (path: string) => (await call('Read', { kind: 'read', path: world.path(path) })).behavior,
    write: async (path: string) => (await call('Write', { kind: 'edit', path: world.path(path) })).behavior,
    /** The commands whose verdict is another than `wanted`, each with the reason. */
    async exceptions(wanted: string, commands: string[]) {
      const found = []
      for (const command of commands) {
        const { behavior, reason } = await shell(command)
        if (behavior !== wanted) found.push(`${command} => ${behavior}: ${reason}`)
      }
      return found
    },
  }
}

/** One command a line. `⏎` stands for a line break inside a command, and `´` for a backtick. */
export const lines = (text: TemplateStringsArray) =>
  text.raw[0]
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('$\\{', '${'))
    .filter(Boolean)
