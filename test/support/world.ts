// A throwaway home and project, and ways to run an agent's command line inside them.
import { type ChildProcess, type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Json, parseJsonLines } from './json-lines.ts'
import { ScriptedModel, type ScriptOptions } from './model/scripted.ts'
import type { Script } from './model/steps.ts'

/** Text and buffers are written as they are, anything else as JSON. Names ending in .sh get the run bit. */
export type Files = Record<string, unknown>
/** `undefined` removes a variable. */
export type Env = Record<string, string | undefined>
export type Command = [program: string, ...args: string[]]
export type Exit = { code: number | null; signal: NodeJS.Signals | null; stdout: string; stderr: string }

export interface ExecOptions {
  env?: Env
  /** Relative to the project. */
  cwd?: string
  stdin?: string | Buffer
  /** Takes over standard input, and must end it. */
  drive?: (child: ChildProcessWithoutNullStreams) => unknown
  timeout?: number
}

export interface RunOptions extends Omit<ExecOptions, 'env'>, ScriptOptions {
  /** `null` passes none. */
  prompt?: string | null
  args?: string[]
  /** The value of --allowedTools. */
  allow?: string
  format?: 'text' | 'json' | 'stream-json'
  env?: Env | ((modelUrl: string) => Env)
  /** Runs once the model listens and before the program starts. */
  before?: (modelUrl: string) => unknown
}

export const BUILT_CLI = fileURLToPath(new URL('../../dist/reins.cjs', import.meta.url))
const CLI: Command = process.env.REINS_TEST_CLI ? [resolve(process.env.REINS_TEST_CLI)] : [process.execPath, BUILT_CLI]
const FORMAT_FLAGS = {
  text: [],
  json: ['--output-format', 'json'],
  'stream-json': ['--output-format', 'stream-json', '--verbose'],
}

export class World {
  readonly homeDir: string
  readonly dir: string
  lastExit?: Exit
  readonly #cleanups: (() => unknown)[] = []
  readonly #models: ScriptedModel[] = []

  constructor(
    public cli: Command = CLI,
    readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'reins-test-'))),
  ) {
    this.homeDir = join(root, 'home')
    this.dir = join(root, 'project')
    fs.mkdirSync(this.dir, { recursive: true })
    this.home({
      '.claude.json': { hasCompletedOnboarding: true, projects: { [this.dir]: { hasTrustDialogAccepted: true } } },
      '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
    })
    this.sh('git init -q')
  }

  files = (files: Files): void => writeAll(this.dir, files)
  home = (files: Files): void => writeAll(this.homeDir, files)
  settings = (value: unknown): void => this.files({ '.claude/settings.json': value })
  path = (name: string): string => resolve(this.dir, name)
  homePath = (name: string): string => resolve(this.homeDir, name)
  exists = (name: string): boolean => fs.existsSync(this.path(name))
  read = (name: string): string => fs.readFileSync(this.path(name), 'utf8')
  json = (name: string): Json => JSON.parse(this.read(name))
  homeJson = (name: string): Json => this.json(this.homePath(name))
  sh = (command: string): string =>
    execFileSync('bash', ['-c', command], { cwd: this.dir, env: this.env(), encoding: 'utf8', stdio: 'pipe' })

  /** Nothing of the caller's environment reaches the program, apart from PATH. */
  env(extra?: Env): Env {
    return {
      PATH: process.env.PATH,
      HOME: this.homeDir,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ...extra,
    }
  }

  /** Starts the program. It is killed when the world ends, if it still runs. */
  spawn(args: string[], { env, cwd = '.' }: Pick<ExecOptions, 'env' | 'cwd'> = {}): ChildProcessWithoutNullStreams {
    const [program, ...leading] = this.cli
    const child = spawn(program, [...leading, ...args], { cwd: this.path(cwd), env: this.env(env) })
    // The program may exit without reading its input.
    child.stdin.on('error', () => {})
    this.defer(() => child.kill('SIGKILL'))
    return child
  }

  /** Runs the program to its end. Throws if that takes longer than `timeout`. */
  async exec(args: string[], { stdin = '', drive, timeout = 90_000, ...options }: ExecOptions = {}): Promise<Exit> {
    const child = this.spawn(args, options)
    const exit: Exit = { code: null, signal: null, stdout: '', stderr: '' }
    this.lastExit = exit
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => {
        exit[name] += text
      })
    const [status] = await Promise.all([closed(child, timeout), drive ? drive(child) : child.stdin.end(stdin)])
    return Object.assign(exit, status)
  }

  /** Starts a scripted model, which lasts as long as the world. Give the program its `env`. */
  async serve(script: Script = [], options?: ScriptOptions): Promise<ScriptedModel> {
    const model = await ScriptedModel.start(script, options)
    this.#models.push(model)
    this.defer(() => model.close())
    return model
  }

  /** Runs one headless task against a scripted model. */
  async run(script: Script = [], options: RunOptions = {}) {
    const { prompt = 'go', args = [], allow, format = 'stream-json', env } = options
    const model = await this.serve(script, options)
    await options.before?.(model.url)
    const flags = [...FORMAT_FLAGS[format], ...(allow ? ['--allowedTools', allow] : []), ...args]
    const exit = await this.exec(['-p', ...(prompt === null ? [] : [prompt]), ...flags], {
      ...options,
      env: { ...model.env, ...(typeof env === 'function' ? env(model.url) : env) },
    })
    model.verify()
    const events = format === 'text' ? [] : parseJsonLines(exit.stdout)
    const { requests, seen, first, last, results, sent } = model
    return {
      ...exit,
      ...{ requests, seen, first, last, results, sent, events },
      init: events.find((event) => event.subtype === 'init'),
      result: events.findLast((event) => event.type === 'result'),
    }
  }

  /** Registers something to stop or close when the world ends. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.unshift(cleanup)
  }

  async dispose(): Promise<void> {
    for (const cleanup of this.#cleanups) await cleanup()
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 })
    for (const model of this.#models) model.verify()
  }
}

function writeAll(root: string, files: Files): void {
  for (const [name, value] of Object.entries(files)) {
    const path = join(root, name)
    const content = typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value, null, 2)
    fs.mkdirSync(dirname(path), { recursive: true })
    fs.writeFileSync(path, content, { mode: name.endsWith('.sh') ? 0o755 : 0o644 })
  }
}

function closed(child: ChildProcess, timeout: number): Promise<Pick<Exit, 'code' | 'signal'>> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      child.kill('SIGKILL')
      reject(new Error(`The program did not end within ${timeout} ms`))
    }, timeout)
    child.on('error', reject).on('close', (code, signal) => {
      clearTimeout(timer)
      resolve({ code, signal })
    })
  })
}
