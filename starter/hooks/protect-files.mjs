// PreToolUse: secrets are neither read nor changed, and lock files and .git are not edited by hand.
import { existsSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { event, object } from './lib/hook.mjs'
import { commandsIn } from './lib/shell.mjs'

const SECRET =
  /\/(\.env(\.[\w.-]+|\*)?|\.netrc|credentials(\.json)?|secrets\.(json|ya?ml|toml)|id_(rsa|ecdsa|ed25519)|[^/\s]+\.(pem|p12|pfx))$|\/\.(ssh|aws|gnupg)(\/|$)/i
const TEMPLATE = /\.(example|sample|template|dist)$/i
const GENERATED =
  /\/(package-lock\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|Cargo|poetry|uv|Gemfile|composer)\.lock)$|\/\.git\//i
/** These may name a file without showing or changing it. */
const HARMLESS = /^(ls|test|\[\[?|stat|echo|printf)$/

const { tool_name: tool, tool_input: input, cwd } = event

function namedPaths() {
  if (tool !== 'Bash') return [input.file_path ?? input.notebook_path ?? input.path, input.glob].filter(Boolean)
  // A bare word such as `credentials` is a file only if there is one of that name.
  const isFile = (word) => /[./]/.test(word) || existsSync(resolve(cwd, word))
  const commands = commandsIn(input.command)
  return commands.flatMap(({ program, args, files }) => [
    ...files,
    ...(HARMLESS.test(program) ? [] : args.filter(isFile)),
  ])
}

for (const name of namedPaths()) {
  const path = resolve(cwd, name)
  const spellings = existsSync(path) ? [path, realpathSync(path)] : [path]
  if (spellings.some((spelling) => SECRET.test(spelling) && !TEMPLATE.test(spelling)))
    object(`Blocked: ${name} may hold secrets. Ask the user for what you need from it.`)
  if (/Edit|Write/.test(tool) && spellings.some((spelling) => GENERATED.test(spelling)))
    object(`Blocked: ${name} is kept by a tool. Change it through that tool.`)
}
