// Paths in rules: gitignore syntax under an anchor.
import { join, resolve } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { isInside, realPath } from '../../base/paths.ts'
import type { Rule, ToolPattern } from '../../setup/types.ts'
import type { Policy } from '../types.ts'

/** Limits and hook conditions have no behaviour or anchor of their own, and match as narrowly as allow rules. */
export type PathPattern = ToolPattern & Partial<Pick<Rule, 'behavior' | 'anchor'>>

export interface PathScope {
  /** The pattern's fixed start, under each name that it goes by. Nothing outside these matches. */
  bases: string[]
  /** The rest, in gitignore syntax. Absent when the whole of each base matches. */
  glob?: string
}

interface Compiled extends PathScope {
  foldedBases: string[]
  matcher?: Ignore
  /** The working folders that it was compiled for. */
  folders: string
}

const compiled = new WeakMap<PathPattern, Compiled>()

export function matchesPath(pattern: PathPattern, path: string, policy: Policy): boolean {
  const { foldedBases, matcher } = compile(pattern, policy)
  const name = folded(path, pattern)
  return foldedBases.some((base) => {
    if (!isInside(base, name)) return false
    const rest = name.slice(base === '/' ? 1 : base.length + 1)
    return !matcher || (rest !== '' && matcher.ignores(rest))
  })
}

export function scopeOf(pattern: PathPattern, policy: Policy): PathScope {
  return compile(pattern, policy)
}

export function isNegation({ specifier = '' }: PathPattern): boolean {
  return specifier.startsWith('!')
}

/** A specifier that matches this path and what is under it, and nothing else. */
export function specifierFor(path: string): string {
  return `/${path.replace(/[*?[\]\\]/g, '\\$&')}`
}

/** Such rules match at any depth, and in any letter case or Unicode form, which a file system may not tell apart. */
function isDenyOrAsk({ behavior }: PathPattern): boolean {
  return behavior === 'deny' || behavior === 'ask'
}

function folded(path: string, pattern: PathPattern): string {
  return isDenyOrAsk(pattern) ? path.normalize().toLowerCase() : path
}

function compile(pattern: PathPattern, policy: Policy): Compiled {
  const known = compiled.get(pattern)
  const folders = policy.extraDirs.length > 0 ? [policy.root, ...policy.extraDirs].join('\0') : policy.root
  if (known?.folders === folders) return known

  const scope = findScope(pattern, isDenyOrAsk(pattern), policy)
  const matcher = scope.glob
    ? ignore({ ignorecase: isDenyOrAsk(pattern), allowRelativePaths: true }).add([
        isDenyOrAsk(pattern) ? scope.glob.normalize() : scope.glob,
      ])
    : undefined
  const entry = { ...scope, foldedBases: scope.bases.map((base) => folded(base, pattern)), matcher, folders }
  compiled.set(pattern, entry)
  return entry
}

function findScope(pattern: PathPattern, isObjection: boolean, policy: Policy): PathScope {
  const [, start = '', body = ''] = /^!?(\/\/|~\/|~$|\/|\.\/)?(.*)$/s.exec(pattern.specifier ?? '') ?? []
  const isRelative = start === '' || (start === './' && isObjection)
  const anchors = [
    ...anchorsOf(start, pattern, isObjection, policy),
    ...(isRelative && isObjection ? policy.extraDirs : []),
  ]
  const name = isObjection ? body.replace(/\/(\*\*)?$/, '') : body.replace(/\/$/, '')
  if (isRelative && !/\/|^\.{0,2}$/.test(name)) return { bases: withRealPaths(anchors), glob: `**/${name}` }

  const segments = body.split('/').filter(Boolean)
  if (segments.at(-1) === '**') segments.pop()
  const firstGlob = segments.findIndex((segment) => /[*?[\\]/.test(segment))
  const fixed = segments.splice(0, firstGlob < 0 ? segments.length : firstGlob).join('/')
  // A link inside the project must not widen what is allowed.
  const bases =
    isObjection || start === '//' || start === '~/'
      ? withRealPaths(anchors.map((anchor) => resolve(anchor, fixed)))
      : withRealPaths(anchors).map((anchor) => join(anchor, fixed))
  const suffix = body.endsWith('/**') ? '/**' : ''
  return { bases, glob: segments.length > 0 ? `/${segments.join('/')}${suffix}` : undefined }
}

/** In a worktree, the project's rules apply to the copy. Its deny and ask rules apply to the original too. */
function anchorsOf(start: string, { anchor }: PathPattern, isObjection: boolean, { root, places }: Policy): string[] {
  if (start === '//') return ['/']
  if (start.startsWith('~')) return [places.home]
  const original = start === '/' && anchor ? anchor : places.launchDir
  if (root === places.launchDir) return [original]
  if (original !== places.launchDir && original !== places.projectRoot) return [original]
  return isObjection ? [root, original] : [root]
}

function withRealPaths(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => [path, realPath(path)]))]
}
