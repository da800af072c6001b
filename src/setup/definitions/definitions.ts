// Skills, agents and output styles from every folder and plugin, with the precedence of each kind.
import { join } from 'node:path'
import type { Env } from '../../base/env.ts'
import type { Loading } from '../loading.ts'
import { projectFolders } from '../project.ts'
import { statOf } from '../reading/files.ts'
import type { Scope, Setup, Skill } from '../types.ts'
import { readAgentsJson } from './agents.ts'
import { hasOwnFolder } from './skills.ts'
import { folderSource, readSource, type SourceContent } from './source.ts'

const UNSUPPORTED_FILES = { workflows: 'workflows', 'scheduled_tasks.json': 'scheduled tasks' }

export function readDefinitions(
  loading: Loading,
  { plugins, addedDirs, env }: { plugins: SourceContent[]; addedDirs: string[]; env: Env },
): Pick<Setup, 'skills' | 'agents' | 'outputStyles'> {
  const { options, places } = loading
  const read = (folders: string[], scope: Scope): SourceContent[] =>
    folders.flatMap((folder) => readFolder(folder, scope, loading, env) ?? [])
  const discovers = (source: 'user' | 'project'): boolean => !options.bare && loading.includes(source)
  const roots = new Set([...(discovers('project') ? projectFolders(places) : []), ...addedDirs])
  const projectDirs = [...roots].map((root) => join(root, '.claude')).filter((folder) => folder !== places.claudeDir)

  const managed = read(options.bare ? [] : [join(places.managedDir, '.claude')], 'managed')
  const user = read(discovers('user') ? [places.claudeDir] : [], 'user')
  const project = read(projectDirs, 'project')
  const agentsFlag = options.agents === undefined ? undefined : loading.flagPart(options.agents, '--agents')
  const flag = { agents: agentsFlag ? readAgentsJson(agentsFlag, { ...loading.reader('flag'), env }) : [] }

  // A personal skill beats the project's, while a project's agent beats the personal one.
  const skills = [...managed, ...user, ...project, ...plugins].flatMap((content) => content.skills)
  return {
    skills: options.disableSkills ? [] : skills.sort((a, b) => rankOf(a) - rankOf(b)),
    agents: [...managed, flag, ...project, ...user, ...plugins].flatMap((content) => content.agents),
    outputStyles: [...managed, ...project, ...user, ...plugins].flatMap((content) => content.outputStyles),
  }
}

/** A skill beats a command of the same name, unless the command is managed. */
function rankOf(skill: Skill): number {
  return skill.origin.scope === 'managed' || hasOwnFolder(skill) ? 0 : 1
}

function readFolder(folder: string, scope: Scope, loading: Loading, env: Env): SourceContent | undefined {
  const source = folderSource(folder, scope)
  if (!statOf(folder)) {
    loading.stamp(folder, 'definitions', scope)
    return undefined
  }
  for (const [name, feature] of Object.entries(UNSUPPORTED_FILES)) {
    const file = join(folder, name)
    const message = `This is ignored: Reins does not support ${feature}.`
    if (statOf(file)) loading.problems.push({ severity: 'warning', file, message })
  }
  return readSource(source, { ...loading.reader(scope, folder), env })
}
