// Runs the program in a real pseudo-terminal, and reads its screen through a terminal emulator.
//
//   const model = await world.serve([say('Hello back')])
//   const terminal = new Terminal(world, [], { env: model.env })
//   await terminal.waitFor('>')
//   await terminal.submit('hello')
//   await terminal.waitFor('Hello back')
//   terminal.press('ctrl+d')
//   expect(await terminal.exited).toBe(0)
import { type IPty, spawn } from '@lydell/node-pty'
import xterm from '@xterm/headless'
import type { ExecOptions, World } from './world.ts'

const KEYS = {
  enter: '\r',
  tab: '\t',
  space: ' ',
  escape: '\x1b',
  backspace: '\x7f',
  delete: '\x1b[3~',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  pageup: '\x1b[5~',
  pagedown: '\x1b[6~',
  'shift+tab': '\x1b[Z',
  'shift+enter': '\x1b[13;2u',
}

export type Key = keyof typeof KEYS | `ctrl+${string}` | `alt+${string}`
export type TerminalOptions = Pick<ExecOptions, 'env' | 'cwd'> & { columns?: number; rows?: number }
type Condition = string | RegExp | ((screen: string) => boolean)

export class Terminal {
  /** Everything the program has written, escape codes included. */
  raw = ''
  title = ''
  /** When the latest output that the screen shows had arrived, by `performance.now()`. The emulator lags behind it. */
  outputAt = 0
  /** The exit code (128 plus the number of a fatal signal), once the screen shows the last output. */
  readonly exited: Promise<number>
  /** For what the methods here do not cover, such as a cell's colour or the terminal's modes. */
  readonly emulator: xterm.Terminal
  readonly #pty: IPty
  readonly #watchers = new Set<() => void>()
  #exitCode?: number

  constructor(world: World, args: string[] = [], { env, cwd = '.', columns = 100, rows = 30 }: TerminalOptions = {}) {
    const [program, ...leading] = world.cli
    const variables = Object.entries(world.env({ TERM: 'xterm-256color', ...env }))
    this.emulator = new xterm.Terminal({ cols: columns, rows, scrollback: 100_000, allowProposedApi: true })
    this.#pty = spawn(program, [...leading, ...args], {
      cols: columns,
      rows,
      cwd: world.path(cwd),
      env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
    })
    this.#pty.onData((data) => {
      this.raw += data
      const arrivedAt = performance.now()
      this.emulator.write(data, () => {
        this.outputAt = arrivedAt
        this.#notify()
      })
    })
    // The emulator answers the program's queries, such as for the cursor's position.
    this.emulator.onData((answer) => this.type(answer))
    this.emulator.onTitleChange((title) => {
      this.title = title
    })
    this.exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode, signal }) =>
        this.emulator.write('', () => {
          this.#exitCode = signal ? 128 + signal : exitCode
          resolve(this.#exitCode)
          this.#notify()
        }),
      ),
    )
    world.defer(async () => {
      // Killed outright, it would leave its children writing in the folder that is about to be removed.
      this.kill('SIGTERM')
      const impatience = setTimeout(() => this.kill('SIGKILL'), 3000)
      await this.exited
      clearTimeout(impatience)
      this.emulator.dispose()
    })
  }

  get pid(): number {
    return this.#pty.pid
  }

  /** The visible rows, without trailing blanks. */
  get screen(): string {
    const { baseY, length } = this.emulator.buffer.active
    return this.#text(baseY, length)
  }

  /** The rows that have scrolled off the top. */
  get scrollback(): string {
    return this.#text(0, this.emulator.buffer.active.baseY)
  }

  /** The scrollback and then the screen. */
  get text(): string {
    return this.#text(0, this.emulator.buffer.active.length)
  }

  get cursor(): { column: number; row: number } {
    const { cursorX, cursorY } = this.emulator.buffer.active
    return { column: cursorX, row: cursorY }
  }

  type(text: string): void {
    if (this.#exitCode === undefined) this.#pty.write(text)
  }

  /** As in a real terminal, Escape reads as Alt if another key follows at once: wait for its effect first. */
  press(...keys: Key[]): void {
    for (const key of keys) this.type(sequenceOf(key))
  }

  paste(text: string): void {
    const typed = text.replaceAll(/\r?\n/g, '\r')
    this.type(this.emulator.modes.bracketedPasteMode ? `\x1b[200~${typed}\x1b[201~` : typed)
  }

  /** Types a line, and presses Enter once its last word shows, so that the two are not taken for one paste. */
  async submit(line: string): Promise<void> {
    const before = this.screen
    const ending = line.trim().split(/\s/).at(-1) ?? ''
    this.type(line)
    await this.waitFor((screen) => screen !== before && screen.includes(ending))
    this.press('enter')
  }

  resize(columns: number, rows: number): void {
    this.emulator.resize(columns, rows)
    this.#pty.resize(columns, rows)
  }

  kill(signal: NodeJS.Signals): void {
    if (this.#exitCode === undefined) this.#pty.kill(signal)
  }

  /** Resolves with the screen as soon as it meets the condition. Fails if the program exits first. */
  waitFor(condition: Condition, timeout = 30_000): Promise<string> {
    const { stack } = new Error()
    return new Promise((resolve, reject) => {
      const settle = (failure?: string) => {
        clearTimeout(timer)
        this.#watchers.delete(check)
        if (!failure) return resolve(this.screen)
        const error = new Error(`${failure} while waiting for ${condition}. The screen:\n${this.screen}`)
        reject(Object.assign(error, { stack: `${error.message}\n${stack}` }))
      }
      const check = () => {
        // A real terminal does not show a frame until the whole of it has arrived.
        if (!this.emulator.modes.synchronizedOutputMode && meets(this.screen, condition)) settle()
        else if (this.#exitCode !== undefined) settle(`The program exited with ${this.#exitCode}`)
      }
      const timer = setTimeout(settle, timeout, `${timeout} ms passed`)
      this.#watchers.add(check)
      check()
    })
  }

  waitUntilGone(condition: Condition, timeout?: number): Promise<string> {
    return this.waitFor((screen) => !meets(screen, condition), timeout)
  }

  #notify(): void {
    for (const watcher of this.#watchers) watcher()
  }

  #text(from: number, to: number): string {
    const buffer = this.emulator.buffer.active
    const rows = Array.from({ length: to - from }, (_, i) =>
      buffer
        .getLine(from + i)
        ?.translateToString()
        .trimEnd(),
    )
    return rows.join('\n').trimEnd()
  }
}

function meets(screen: string, condition: Condition): boolean {
  if (typeof condition === 'function') return condition(screen)
  return typeof condition === 'string' ? screen.includes(condition) : condition.test(screen)
}

function sequenceOf(key: string): string {
  if (Object.hasOwn(KEYS, key)) return KEYS[key as keyof typeof KEYS]
  if (key.startsWith('alt+')) return `\x1b${sequenceOf(key.slice('alt+'.length))}`
  if (/^ctrl\+[a-z[\\\]^_]$/.test(key)) return String.fromCharCode(key.charCodeAt('ctrl+'.length) & 0x1f)
  if (key.length === 1) return key
  throw new Error(`Unknown key "${key}"`)
}
