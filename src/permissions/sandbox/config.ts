// The policy, in the terms of the sandbox runtime.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { isInside } from '../../base/paths.ts'
import type { Behavior, Rule } from '../../setup/types.ts'
import { guardsOf, isPathPattern, workingFolders } from '../files.ts'
import { guardedUnder, isBulky } from '../guarded-files.ts'
import { isNegation, scopeOf } from '../path-pattern.ts'
import { domainOf } from '../patterns.ts'
import { PROTECTED_NAMES } from '../protected-paths.ts'
import type { Policy } from '../types.ts'

/** Guarded even while missing, because creating one is enough to have code run. */
const ALWAYS_GUARDED = ['.claude', '.mcp.json']

export function sandboxConfig(policy: Policy, scratch: string): SandboxRuntimeConfig {
  const { filesystem = {}, network = {}, enableWeakerNestedSandbox } = policy.settings.sandbox ?? {}
  const { allowRead, denyRead = [], allowWrite = [], denyWrite = [] } = filesystem
  const writable = [...workingFolders(policy), ...grantedFolders(policy), ...allowWrite]
  return {
    enableWeakerNestedSandbox,
    filesystem: {
      allowRead,
      denyRead: [
        ...denyRead,
        ...guardsOf('read', policy).flatMap((rule) => (rule.behavior === 'deny' ? globsOf(rule, policy) : [])),
      ],
      allowWrite: [...writable, ...sharedRepository(policy), scratch],
      denyWrite: [...denyWrite, ...protectedPaths(policy), ...deniedEdits(writable, policy)],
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
  return editRules('allow', policy)
    .filter((rule) => !isNegation(rule))
    .map((rule) => scopeOf(rule, policy))
    .flatMap(({ bases, glob }) => (glob ? [] : bases))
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

/** Linux cannot deny writes by pattern, so the files that match now are listed. */
function deniedEdits(writable: readonly string[], policy: Policy): string[] {
  const rules = editRules('deny', policy)
  const patterned = rules.filter((rule) => scopeOf(rule, policy).glob)
  const found = writable.flatMap((folder) => [...guardedUnder(folder, patterned, policy, isBulky)])
  return [...rules.flatMap((rule) => globsOf(rule, policy)), ...found.flatMap(({ path }) => path ?? [])]
}
