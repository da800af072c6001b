// Shell completion. Candidates are read from our own `--help`, so they cannot fall behind the commands.
import { Argument } from 'commander'
import { run as runProgram } from '../../base/process.ts'
import { say } from '../console.ts'
import { subcommand } from '../subcommand.ts'

const BASH = `_reins() {
  COMPREPLY=($(compgen -W "$(reins completion --after -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _reins reins`

const SCRIPTS: Record<string, string> = {
  bash: BASH,
  zsh: `_reins() { compadd -- \${(f)"$(reins completion --after -- \${words[2,CURRENT-1]})"} || _files }\ncompdef _reins reins`,
  fish: `complete -c reins -a '(reins completion --after -- (commandline -opc)[2..-1])'`,
}

export async function run(args: string[]): Promise<number> {
  if (args[0] === '--after') {
    say((await candidatesAfter(args.slice(2))).join('\n'))
    return 0
  }
  const command = subcommand('completion', 'Print a completion script. For bash: eval "$(reins completion bash)"')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .parse(args, { from: 'user' })
  say(SCRIPTS[command.processedArgs[0]] ?? '')
  return 0
}

/** Only words that a help text lists as commands are ever passed on, so nothing that the user typed can run. */
async function candidatesAfter(typed: readonly string[], path: readonly string[] = []): Promise<string[]> {
  const options = { cwd: process.cwd(), env: process.env }
  const { stdout: help } = await runProgram(process.execPath, [...process.argv.slice(1, 2), ...path, '--help'], options)
  const commands: string[] = help.split(/^Commands:$/m)[1]?.match(/(?<=^ {2})[a-z][\w-]*/gm) ?? []
  const [next = '', ...rest] = typed
  if (commands.includes(next)) return candidatesAfter(rest, [...path, next])

  const entries = help
    .split(/\n(?= {2}-)/)
    .slice(1)
    .map((entry) => entry.trim().replace(/\n\s+/g, ' '))
  const flagsOf = (entry: string): string[] => entry.split(/ {2}| [<[]/)[0]?.match(/--?[\w-]+/g) ?? []
  const pending = entries.find((entry) => flagsOf(entry).includes(typed.at(-1) ?? '') && /^(-\S+ )+</.test(entry))
  if (pending) return /\(choices: (.*?)(, default|\))/.exec(pending)?.[1]?.match(/[\w-]+/g) ?? []
  return [...(typed.length === 0 ? commands : []), ...entries.flatMap(flagsOf).filter((flag) => flag.startsWith('--'))]
}
