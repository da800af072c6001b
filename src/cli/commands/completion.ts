// Shell completion. Candidates are read from our own `--help`, so they cannot fall behind the commands.
import { Argument } from 'commander'
import { run as runProgram } from '../../base/process.ts'
import { say } from '../console.ts'
import { subcommand } from '../subcommand.ts'
import { SUBCOMMANDS } from '../subcommands.ts'

/** Each passes the words up to the cursor to `reins completion --words`. Without a candidate, it completes files. */
const SCRIPTS: Record<string, string> = {
  bash: `_reins() {
  local word=\${COMP_WORDS[COMP_CWORD]#=}
  COMPREPLY=($(compgen -W "$(reins completion --words "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "$word")" -- "$word"))
}
complete -o default -F _reins reins`,
  zsh: `_reins() { compadd -- \${(f)"$(reins completion --words "\${(@)words[2,CURRENT]}")"} || _files }
compdef _reins reins`,
  fish: `function __reins_complete
  set -l word (commandline -ct)
  reins completion --words (commandline -opc)[2..-1] "$word" | string match -er -- '^'(string escape --style=regex -- "$word")
  or __fish_complete_path "$word"
end
complete -c reins -f -a '(__reins_complete)'`,
}

/** What one `--help` offers. */
interface Help {
  commands: string[]
  /** Of the first argument. */
  choices: string[]
  options: { flags: string[]; needsValue: boolean; choices: string[] }[]
}

export async function run(args: string[]): Promise<number> {
  if (args[0] === '--words') {
    // bash makes a word of the = in --flag=value.
    const typed = args.slice(1, -1).filter((word) => word !== '=')
    for (const candidate of await candidates(typed, args.at(-1) ?? '')) say(candidate)
    return 0
  }
  const command = subcommand('completion', 'Print a completion script. For bash: eval "$(reins completion bash)"')
    .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(SCRIPTS)))
    .parse(args, { from: 'user' })
  say(SCRIPTS[command.processedArgs[0]] ?? '')
  return 0
}

/** Only names of commands are ever added to `path`, so nothing else that the user has typed can run. */
async function candidates(typed: readonly string[], word: string, path: readonly string[] = []): Promise<string[]> {
  const [next = '', ...rest] = typed
  const isTopCommand = path.length === 0 && SUBCOMMANDS.some(({ name, alias }) => next === name || next === alias)
  const help = isTopCommand ? undefined : await helpOf(path)
  if (!help || help.commands.includes(next)) return candidates(rest, word, [...path, next])

  const awaitingValue = help.options.find(({ flags, needsValue }) => needsValue && flags.includes(typed.at(-1) ?? ''))
  if (awaitingValue) return awaitingValue.choices
  if (word.startsWith('-')) return help.options.flatMap(({ flags }) => flags.filter((flag) => flag.startsWith('--')))
  return typed.length === 0 ? [...help.commands, ...help.choices] : []
}

async function helpOf(path: readonly string[]): Promise<Help> {
  const args = [...process.argv.slice(1, 2), ...path, '--help']
  const { stdout } = await runProgram(process.execPath, args, { cwd: process.cwd(), env: process.env })
  // A description that wraps goes on in lines that are indented further.
  const help = stdout.replace(/\n {3,}/g, ' ')
  const section = (title: string): string => help.split(`\n${title}:\n`)[1]?.split('\n\n')[0] ?? ''
  return {
    commands: section('Commands').match(/(?<=^ {2})[a-z][\w-]*/gm) ?? [],
    choices: choicesIn(section('Arguments').split('\n')[0] ?? ''),
    options: (help.match(/(?<=^ {2})-.*/gm) ?? []).map((line) => ({
      flags: line.split(/ {2}| [<[]/)[0]?.split(', ') ?? [],
      needsValue: /^(-\S+ )+</.test(line),
      choices: choicesIn(line),
    })),
  }
}

function choicesIn(line: string): string[] {
  return /\(choices: (.*?)(, default|\))/.exec(line)?.[1]?.match(/[\w-]+/g) ?? []
}
