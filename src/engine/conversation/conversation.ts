// One conversation: its id, its files on disk, and what all its agents share.

import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { Hook } from '../../setup/types.ts'
import type { Checkpoints } from '../../store/checkpoints/checkpoints.ts'
import { isConversationId, markOpen, projectFolder, sideFolder } from '../../store/conversations.ts'
import { makeFolder } from '../../store/make-folder.ts'
import { Transcript } from '../../store/transcript.ts'
import { type Runtime, warn } from '../session/runtime.ts'
import { Ledger } from './ledger.ts'

export type StartSource = 'startup' | 'resume' | 'fork' | 'clear'

export class Conversation {
  readonly source: StartSource
  readonly id: string
  readonly path: string
  readonly ledger: Ledger
  /** For long output, which the model may read back. */
  readonly outputPath: string
  /** Hooks of the skills that have been used, by skill. They stay to the end. */
  readonly skillHooks = new Map<string, readonly Hook[]>()
  /** Their folders, whose supporting files the model may read. */
  readonly skillDirs = new Set<string>()
  runningSubagents = 0
  title?: string
  checkpoints?: Promise<Checkpoints>
  readonly close: () => void
  private readonly persist: boolean

  constructor(
    private readonly runtime: Runtime,
    stored?: { id?: string; path?: string; costUsd?: number; source?: StartSource },
  ) {
    const { reinsDir, launchDir } = runtime.setup.places
    this.persist = runtime.options.persist ?? true
    this.source = stored?.source ?? 'startup'
    this.id = stored?.id ?? randomUUID()
    if (!isConversationId(this.id)) throw new UserError(`A session id must be a UUID, and "${this.id}" is not.`)
    this.path = stored?.path ?? join(projectFolder(reinsDir, launchDir), `${this.id}.jsonl`)
    if (!stored?.path && existsSync(this.path))
      throw new UserError(`The session id ${this.id} is taken. Use --resume to go on with it.`)
    this.ledger = new Ledger(stored?.costUsd)
    const release = this.persist ? markOpen(this.path) : undefined
    this.outputPath = release ? join(sideFolder(this.path), 'tool-results') : join(tmpdir(), `reins-${randomUUID()}`)
    this.close = release ?? (() => rmSync(this.outputPath, { recursive: true, force: true }))
  }

  rename(transcript: Transcript, title: string): void {
    this.title = title
    transcript.write({ type: 'custom-title', customTitle: title, sessionId: this.id })
  }

  outputDir(): string {
    makeFolder(this.outputPath, 0o700)
    return this.outputPath
  }

  mainTranscript(leaf?: string): Transcript {
    return this.transcript(this.path, { isSidechain: false, agentSetting: this.runtime.options.agent }, leaf)
  }

  subagentPath(agentId: string): string {
    return join(sideFolder(this.path), 'subagents', `agent-${agentId}.jsonl`)
  }

  subagentTranscript(agentId: string, leaf?: string): Transcript {
    return this.transcript(this.subagentPath(agentId), { isSidechain: true, agentId }, leaf)
  }

  private transcript(path: string, fields: JsonObject, leaf?: string): Transcript {
    const common = { ...fields, sessionId: this.id, cwd: this.runtime.setup.places.launchDir }
    return new Transcript({
      path,
      persist: this.persist,
      common,
      leaf,
      warn: (text) => warn(this.runtime, text, 'once'),
    })
  }
}
