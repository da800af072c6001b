// Splits a command line into simple commands, well enough to catch mistakes. It is no defence against evasion.
import { basename } from 'node:path'

const HERE_DOCUMENT = /(?<!<)<<-?\s*(['"]?)(\w+)\1(.*)\n[\s\S]*?^\t*\2$/gm
const TOKEN = /#.*|\d*[<>]+&?|[;&|()`\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\[\s\S]|[^\s;&|()`<>])+/g
const QUOTING = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\\n|\\(.)/g
const SUBSTITUTION = /\$\(([^()]*)\)|(?<!\\)`([^`]*)`/g
/** What may stand before the program without being it. */
const PREFIX =
  /^(\w+=.*|-.*|\d+[smh]?|[!{]|if|then|else|do|while|until|time|env|command|exec|nohup|nice|timeout|xargs)$/

/** Each is `{ program, args, files }`, where `files` are the targets of its redirections. */
export function commandsIn(line) {
  const groups = [[]]
  const nested = []
  for (const token of line.replace(HERE_DOCUMENT, '$3').match(TOKEN) ?? []) {
    if (/^[;&|()`\n]$/.test(token)) groups.push([])
    else if (!token.startsWith('#') && token !== '\\\n') groups.at(-1).push(token)
    if (token.startsWith('"')) nested.push(...[...token.matchAll(SUBSTITUTION)].map((match) => match[1] ?? match[2]))
  }
  const commands = groups.filter((tokens) => tokens.length > 0).map(commandOf)
  return [...commands, ...[...nested, ...commands.flatMap(scriptsOf)].flatMap(commandsIn)]
}

function commandOf(tokens) {
  const isRedirection = (token = '') => /^\d*[<>]/.test(token)
  const unquote = (token) => token.replace(QUOTING, (_, double, single, escaped) => double ?? single ?? escaped ?? '')
  const files = tokens.filter((_, index) => isRedirection(tokens[index - 1])).map(unquote)
  const words = tokens.filter((token, index) => !isRedirection(token) && !isRedirection(tokens[index - 1])).map(unquote)
  const start = words.findIndex((word) => !PREFIX.test(word))
  return { program: basename(words[start] ?? ''), args: words.slice(start + 1), files }
}

function scriptsOf({ program, args }) {
  if (program === 'eval') return [args.join(' ')]
  const flag = /^(ba|z|da)?sh$/.test(program) ? args.findIndex((arg) => /^-\w*c$/.test(arg)) : -1
  return flag < 0 ? [] : args.slice(flag + 1, flag + 2)
}
