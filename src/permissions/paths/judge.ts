// Verdicts on reading and changing a file, whichever tool or command does it.
import { dirname } from 'node:path'
import { isInside, realPath } from '../../base/paths.ts'
import { isFolder } from '../../setup/reading/files.ts'
import type { Rule, ToolPattern } from '../../setup/types.ts'
import { bareRule, isBare, objectingRule } from '../patterns.ts'
import type { Policy } from '../types.ts'
import { allow, ask, byRule, deny, insist, toolPattern, type Verdict } from '../verdict.ts'
import { secretGuards } from './own-secrets.ts'
import { isNegation, matchesPath, specifierFor } from './pattern.ts'
import { isProtected } from './protected.ts'

export type FileUse = 'read' | 'edit'

/** No system takes a longer path. */
export const MAX_PATH_LENGTH = 4096

const RULE_TOOLS = {
  read: new Set(['Read', 'Grep', 'Glob']),
  edit: new Set(['Edit', 'Write', 'MultiEdit', 'NotebookEdit']),
}

const guardsByPolicy = new WeakMap<Policy, Record<FileUse, Rule[]>>()

export function isPathPattern(pattern: ToolPattern, use: FileUse): boolean {
  return RULE_TOOLS[use].has(pattern.tool) && !isBare(pattern)
}

/** Guards are the deny and ask rules on paths. A file that may not be read may not be changed either. */
export function guardsOf(use: FileUse, policy: Policy): Rule[] {
  let guards = guardsByPolicy.get(policy)
  if (!guards) {
    const objecting = [...policy.rules.filter(({ behavior }) => behavior !== 'allow'), ...secretGuards(policy.places)]
    const read = objecting.filter((rule) => isPathPattern(rule, 'read'))
    const edit = objecting.filter((rule) => isPathPattern(rule, 'edit'))
    guards = { read, edit: [...edit, ...read.filter(({ behavior }) => behavior === 'deny')] }
    guardsByPolicy.set(policy, guards)
  }
  return guards[use]
}

/** The guards that the user wrote for this very use. Only these justify asking about a file whose name is unknown. */
export function usersGuards(use: FileUse, policy: Policy): Rule[] {
  return guardsOf(use, policy).filter((rule) => rule.origin.scope !== 'builtin' && isPathPattern(rule, use))
}

/** The path as given and, if links lead elsewhere, where they lead. */
export function namesOf(path: string, target = realPath(path)): string[] {
  return target === path ? [path] : [path, target]
}

export function guardOf(guards: readonly Rule[], names: readonly string[], policy: Policy): Rule | undefined {
  return objectingRule(
    guards,
    (rule) =>
      !isNegation(rule) &&
      names.some((name) => matchesPath(rule, name, policy) && !isExempt(name, rule, guards, policy)),
  )
}

/** As in gitignore, `!pattern` takes paths out of the rules before it, but only out of its own list. */
function isExempt(path: string, rule: Rule, guards: readonly Rule[], policy: Policy): boolean {
  const isSameList = ({ tool, behavior, origin }: Rule): boolean =>
    tool === rule.tool && behavior === rule.behavior && origin.file === rule.origin.file
  return guards
    .slice(guards.indexOf(rule))
    .some((later) => isNegation(later) && isSameList(later) && matchesPath(later, path, policy))
}

export function workingFolders({ root, extraDirs }: Policy): string[] {
  return [root, ...extraDirs]
}

/** What stands against a use whatever the allow rules say. */
export function objectionToFile(use: FileUse, path: string, policy: Policy): Verdict | undefined {
  const names = namesOf(path)
  const subject = describeUse(use, path, policy)
  const rule = guardOf(guardsOf(use, policy), names, policy)
  if (rule?.behavior === 'deny') return byRule(subject, rule)
  const setting = use === 'read' ? 'blockReadsOutsideWorkingDirectories' : 'blockWritesOutsideWorkingDirectories'
  const isBlocked = policy.settings.permissions?.[setting] && !leadsInto(workingFolders(policy), names)
  if (isBlocked && !isOwn(use, names, policy)) {
    return deny(`${subject} is outside the working folders, which permissions.${setting} forbids.`)
  }
  if (rule) return byRule(subject, rule)
  if (use === 'read' || policy.mode === 'bypassPermissions') return undefined
  if (!names.some((name) => isProtected(name, policy.places)) || isOwn(use, names, policy)) return undefined
  return insist(`${subject} needs approval, because that path controls what runs later.`)
}

/** Whether the rules or the mode approve a use that nothing objects to. */
export function approvalOfFile(use: FileUse, path: string, policy: Policy): Verdict {
  const names = namesOf(path)
  const subject = describeUse(use, path, policy)
  const isWithin = leadsInto(workingFolders(policy), names)
  if (isWithin && use === 'read') return allow(`${subject} is within the working folders.`)
  if (isWithin && policy.mode === 'acceptEdits') return allow(`${subject} is allowed in acceptEdits mode.`)
  if (isOwn(use, names, policy)) return allow(`${subject} is within this conversation's own files.`)
  const rule = grantOf(use, names, policy)
  if (rule) return byRule(subject, rule)
  const cause = isWithin ? '' : ', because it is outside the working folders'
  return ask(`${subject} needs approval${cause}.`, suggestions(use, names.at(-1) ?? path, policy))
}

export function judgeFile(use: FileUse, path: string, policy: Policy): Verdict {
  return objectionToFile(use, path, policy) ?? approvalOfFile(use, path, policy)
}

export function describeUse(use: FileUse, path: string, { root }: Policy): string {
  return `${use === 'read' ? 'Reading' : 'Changing'} ${isInside(root, path) ? path.slice(root.length + 1) || '.' : path}`
}

export function isOwn(use: FileUse, names: readonly string[], { ownDirs }: Policy): boolean {
  return leadsInto(use === 'read' ? [...ownDirs.readable, ...ownDirs.writable] : ownDirs.writable, names)
}

function leadsInto(folders: readonly string[], names: readonly string[]): boolean {
  const target = names.at(-1) ?? ''
  return folders.some((folder) => isInside(folder, target) || isInside(realPath(folder), target))
}

/** Both the link and its target must be allowed. A rule that allows editing allows reading too. */
function grantOf(use: FileUse, names: readonly string[], policy: Policy): Rule | undefined {
  const grants = policy.rules.filter(
    (rule) =>
      rule.behavior === 'allow' && !isNegation(rule) && (isPathPattern(rule, use) || isPathPattern(rule, 'edit')),
  )
  const matches = names.map((name) => grants.find((rule) => matchesPath(rule, name, policy)))
  if (matches.every(Boolean)) return matches[0]
  return use === 'read' ? bareRule(policy.rules, 'allow', 'Read') : undefined
}

/** The rule to offer for "always allow". For reading it covers the file's folder, but never all of home. */
function suggestions(use: FileUse, path: string, { places }: Policy): ToolPattern[] {
  if (isInside(path, places.home)) return []
  if (use === 'edit') return [toolPattern('Edit', specifierFor(path))]
  const folder = isFolder(path) ? path : dirname(path)
  return [toolPattern('Read', isInside(folder, places.home) ? specifierFor(path) : `${specifierFor(folder)}/**`)]
}
