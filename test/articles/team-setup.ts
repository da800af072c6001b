// What a small team keeps in its repository: conventions, two skills, two hooks and a read-only database.
import { hook, hooks, markdown } from '../support/index.ts'

export const CONVENTIONS = '# Conventions\n\n- Prices are whole cents.\n- Run `sh check.sh` before a commit.\n'

export const SKILLS = {
  'skills/review/SKILL.md': markdown(
    { description: 'Reviews the staged changes', 'allowed-tools': 'Read, Grep, Glob' },
    'Judge this change by our conventions:\n\n!`git diff --cached`',
  ),
  'skills/fix-issue/SKILL.md': markdown(
    {
      description: 'Fixes an issue by its number',
      'argument-hint': '<number>',
      'disable-model-invocation': true,
      'allowed-tools': 'Bash(gh issue view *), Bash(sh check.sh)',
    },
    '!`gh issue view $ARGUMENTS`\n\nFix issue $0, and run the check.',
  ),
}

export const SCRIPTS = {
  'hooks/guard.sh': `#!/bin/sh
command=$(node -p 'JSON.parse(fs.readFileSync(0)).tool_input.command')
case "$command" in
  *"rm -rf"* | *.env*) echo "Ask a person to run that" >&2; exit 2 ;;
esac
`,
  'hooks/format.sh': `#!/bin/sh
file=$(node -p 'JSON.parse(fs.readFileSync(0)).tool_input.file_path')
tidy=$(tr -s ' ' < "$file") && printf '%s\\n' "$tidy" > "$file"
`,
  'servers/database.mjs': `import { createInterface } from 'node:readline'

const inputSchema = { type: 'object', properties: { sql: { type: 'string' } }, required: ['sql'] }
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'database', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: [{ name: 'query', description: 'Runs a SELECT', inputSchema }] }),
  'tools/call': ({ arguments: { sql } }) => {
    const isError = !/^select /i.test(sql)
    const text = isError ? 'This account is read-only' : 'price 19.99 in ' + process.argv[2]
    return { content: [{ type: 'text', text }], isError }
  },
}
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
`,
}

export const hooksIn = (folder: string) =>
  hooks(
    hook('PreToolUse', 'Bash', `${folder}/hooks/guard.sh`),
    hook('PostToolUse', 'Edit|Write', `${folder}/hooks/format.sh`),
  )

export const under = (folder: string, files: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]))
