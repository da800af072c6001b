// Every instruction file, loaded as a run would load it, and audited.
import { dirname, join } from 'node:path'
import { isInside, realPath } from '../../../base/paths.ts'
import { Instructions } from '../../../extensions/instructions/instructions.ts'
import { Locations } from '../../../extensions/instructions/locations.ts'
import { Reader } from '../../../extensions/instructions/reader.ts'
import type { InstructionFile } from '../../../extensions/instructions/types.ts'
import { mayRead, readsFreely } from '../../../permissions/read-check.ts'
import { readText } from '../../../setup/reading/files.ts'
import type { Setup } from '../../../setup/types.ts'
import { checkCurrency, checkLength } from './audit.ts'
import { type Finding, fromProblem } from './finding.ts'
import { policyOf } from './policy.ts'
import { Repository } from './repository.ts'

export interface InstructionSurvey {
  atStart: InstructionFile[]
  /** Those that load when the model touches a file. */
  later: InstructionFile[]
  findings: Finding[]
}

export async function surveyInstructions(setup: Setup): Promise<InstructionSurvey> {
  const { launchDir, projectRoot } = setup.places
  const policy = policyOf(setup)
  const checks = {
    mayRead: (path: string) => mayRead(path, policy),
    readsFreely: (path: string) => readsFreely(path, policy),
  }
  const instructions = new Instructions(() => setup, checks, launchDir)
  const repository = await Repository.of(setup)
  const atStart = await instructions.atStart()

  const later: InstructionFile[] = []
  const reader = new Reader(
    () => setup,
    checks,
    (problem) => instructions.problems.push(problem),
  )
  for (const candidate of new Locations(setup, launchDir, []).atStart()) {
    const reading = candidate.isRule ? await reader.read(candidate) : undefined
    if (reading?.globs) later.push({ ...candidate, ...reading, loadReason: 'path_glob_match' })
  }
  for (const file of repository.filesNamed('CLAUDE.md', 'AGENTS.md')) {
    const nested = await instructions.forFile(join(dirname(file), 'any'))
    later.push(...nested.filter(({ path }) => !later.some((known) => known.path === path)))
  }

  const findings = instructions.problems.map(fromProblem)
  for (const { path, memoryType, loadReason, isMemory } of [...atStart, ...later]) {
    // An imported README or schema is not written as instructions.
    if (isMemory || !/\.md$/i.test(path) || (loadReason === 'include' && !path.endsWith('/AGENTS.md'))) continue
    const text = readText(path, []) ?? ''
    if (atStart.some((file) => file.path === path)) findings.push(...checkLength(path, text))
    const isProjects = (memoryType === 'Project' || memoryType === 'Local') && isInside(projectRoot, realPath(path))
    if (isProjects) findings.push(...(await checkCurrency(path, text, repository)))
  }
  return { atStart, later, findings }
}
