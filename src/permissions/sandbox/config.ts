// The policy, in the terms of the sandbox runtime.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { isInside } from '../../base/paths.ts'
import type { Behavior, Rule } from '../../setup/types.ts'
import { guardedUnder, isBulky } from '../paths/guarded-files.ts'
import { guardsOf, isPathPattern, workingFolders } from '../paths/judge.ts'
import { isNegation, scopeOf } from '../paths/pattern.ts'
import { PROTECTED_NAMES } from '../paths/protected.ts'
import { domainOf } from '../patterns.ts'
import type { Policy } from '../types.ts'

type PathEntry = SandboxRuntimeConfig['filesystem']['denyRead'][number]

/** Guarded even while missing, because creating one is enough to have code run. */
const ALWAYS_GUARDED = ['.claude', '.mcp.json']

export function sandboxConfig(policy: Policy, scratch: string): SandboxRuntimeConfig {
  const { filesystem = {}, network = {}, credentials = {}, enableWeakerNestedSandbox } = policy.settings.sandbox ?? {}
  const { allowRead, denyRead = [], allowWrite = [], denyWrite = [] } = filesystem
  const writable = [...workingFolders(policy), ...grantedFolders(policy), ...allowWrite]
  const unreadable = guardsOf('read', policy).filter(({ behavior }) => behavior === 'deny')
  const secretFiles = credentials.files?.map(({ path }) => path) ?? []
  return {
    enableWeakerNestedSandbox,
    // Masking would need the proxy to open TLS connections, so a masked credential is withheld too.
    credentials: { envVars: credentials.envVars?.map(({ name }) => ({ name, mode: 'deny' })) },
    filesystem: {
      allowRead,
      denyRead: [...denyRead, ...secretFiles, ...deniedPaths(unreadable, workingFolders(policy), policy)],
      allowWrite: [...writable, ...sharedRepository(policy), scratch],
      denyWrite: [...denyWrite, ...protectedPaths(policy), ...deniedPaths(editRules('deny', policy), writable, policy)],
    },
    network: {
      ...network,
      allowedDomains: [...(network.allowedDomains ?? []), ...domains('allow', policy)],
      deniedDomains: [...(network.deniedDomains ?? []), ...domains('deny', policy)],
    },
  }
}

function editRules(behavior: Behavior, { rules }: Policy): Rule[] {
  return rules.filter((rule) => rule.behavior === behavior && isPathPattern(rule, 'edit'))
}

function domains(behavior: Behavior, { rules }: Policy): string[] {
  return rules.flatMap((rule) => (rule.behavior === behavior && rule.tool === 'WebFetch' && domainOf(rule)) || [])
}

function globsOf(rule: Rule, policy: Policy): string[] {
  const { bases, glob = '' } = scopeOf(rule, policy)
  return isNegation(rule) ? [] : bases.map((base) => join(base, glob))
}

/** Only whole folders and single files can be opened for writing. */
function grantedFolders(policy: Policy): string[] {
  return editRules('allow', policy).flatMap((rule) => wholePathsOf(rule, policy))
}

function wholePathsOf(rule: Rule, policy: Policy): string[] {
  const { bases, glob } = scopeOf(rule, policy)
  return glob || isNegation(rule) ? [] : bases
}

/** A commit in a worktree writes to the main repository. */
function sharedRepository({ root, places }: Policy): string[] {
  return root === places.projectRoot ? [] : [join(places.projectRoot, '.git')]
}

function protectedPaths(policy: Policy): string[] {
  const { claudeDir, claudeStateFile, reinsDir, managedDir, projectRoot } = policy.places
  const inFolders = workingFolders(policy).flatMap((folder) => [
    ...PROTECTED_NAMES.filter((name) => name !== '.git').map((name) => join(folder, name)),
    ...repositoryControls(folder),
  ])
  const existing = [...inFolders, ...repositoryControls(projectRoot), claudeDir, claudeStateFile, reinsDir, managedDir]
    .filter((path) => existsSync(path))
    .filter((path) => path === policy.root || !isInside(path, policy.root))
  return [...new Set([...ALWAYS_GUARDED.map((name) => join(policy.root, name)), ...existing])]
}

function repositoryControls(folder: string): string[] {
  return [join(folder, '.git/hooks'), join(folder, '.git/config')]
}

/** On Linux the runtime follows no pattern for writing, and only some for reading, so the files that match now are listed. */
function deniedPaths(rules: readonly Rule[], folders: readonly string[], policy: Policy): PathEntry[] {
  const patterned = rules.filter((rule) => scopeOf(rule, policy).glob || isNegation(rule))
  const found = folders.flatMap((folder) => [...guardedUnder(folder, patterned, policy, isBulky)])
  const literals = [...found.flatMap(({ path }) => path ?? []), ...rules.flatMap((rule) => wholePathsOf(rule, policy))]
  return [
    ...patterned.flatMap((rule) => globsOf(rule, policy)),
    ...literals.map((path) => ({ path, literal: true as const })),
  ]
}
