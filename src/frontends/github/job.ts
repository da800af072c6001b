import type { Env } from '../../base/env.ts'
import type { SessionOptions } from '../../engine/events.ts'
import type { Api } from './api.ts'
import type { ProgressComment } from './comment.ts'
import type { GitHubEvent, Trigger } from './event.ts'
import type { Inputs } from './inputs.ts'
import type { Pull } from './pull.ts'
import type { Runner } from './runner.ts'

/** What the action needs from src/cli. It is passed in, because a front end may not import that layer. */
export interface CommandLine {
  /** Copies `env` into this process's environment, where the libraries of AWS and Google look for credentials. */
  adoptEnv(env: Env): void
  /** Throws `UserError` for flags that `reins` would refuse. */
  parse(args: string[]): ParsedFlags
  /** Runs `reins plugin …`. */
  plugin(args: string[]): Promise<unknown>
}

export interface ParsedFlags {
  /** The values that may be paths of config. */
  configPaths: string[]
  /** Reads those files, so it is called once they are the base branch's. */
  options(cwd: string, env: Env): Promise<SessionOptions>
}

/** A run that has been called for, by someone who may. */
export interface Job {
  runner: Runner
  inputs: Inputs
  event: GitHubEvent
  trigger: Trigger
  api: Api
  workspace: string
  /** For the session. It holds no token of GitHub's. */
  env: Env
  pull?: Pull
  /** On an issue or a pull request. It is posted when it is first updated. */
  comment?: ProgressComment
}
