// Bundles src/ into dist/. Each `import()` in the source becomes a chunk that loads only when it is reached.
import { chmodSync, cpSync, rmSync } from 'node:fs'
import { build } from 'rolldown'
import { deferUnicode } from './defer-unicode.mjs'
import { collectNotices, writeNotices } from './notices.mjs'
import { writeSdkEntry } from './sdk-entry.mjs'

const shared = {
  platform: 'node',
  external: [/^@vscode\/ripgrep/],
  resolve: { mainFields: ['module', 'main'] },
  transform: { target: 'node20' },
  plugins: [collectNotices],
}
// CommonJS, because Node 20 has no code cache for ES modules.
const output = { format: 'cjs', dynamicImportInCjs: false, minify: true, comments: false }

const chunks = {
  ...output,
  dir: 'dist/chunks',
  entryFileNames: '[name]-[hash].cjs',
  chunkFileNames: '[name]-[hash].cjs',
}
// The loader is synchronous, so it `require`s these when a file needs them. That alone would not split them off.
const REQUIRED_LATE = ['js-yaml', 'jsonc-parser']

rmSync('dist', { recursive: true, force: true })
const late = await build({
  ...shared,
  input: Object.fromEntries(REQUIRED_LATE.map((name) => [name, name])),
  output: chunks,
})
const program = await build({
  ...shared,
  external: [...shared.external, ...REQUIRED_LATE],
  input: { main: 'src/cli/main.ts', sdk: 'src/frontends/sdk/index.ts' },
  plugins: [...shared.plugins, deferUnicode],
  output: { ...chunks, paths: Object.fromEntries(late.output.map(({ name, fileName }) => [name, `./${fileName}`])) },
})
const entry = (name) => program.output.find((chunk) => chunk.isEntry && chunk.name === name)
writeSdkEntry(entry('sdk'))
await build({
  ...shared,
  input: 'src/cli/launcher.ts',
  transform: { ...shared.transform, define: { MAIN_CHUNK: JSON.stringify(entry('main').fileName) } },
  output: { ...output, file: 'dist/reins.cjs' },
})
chmodSync('dist/reins.cjs', 0o755)

// The sandbox runtime runs in a process of its own, beside the helper that it starts inside the sandbox.
await build({
  ...shared,
  input: 'src/permissions/sandbox/warden.ts',
  output: { ...output, format: 'esm', codeSplitting: false, file: 'dist/sandbox/warden.mjs' },
})
for (const arch of ['x64', 'arm64']) {
  cpSync(
    `node_modules/@anthropic-ai/sandbox-runtime/vendor/seccomp/${arch}/apply-seccomp`,
    `dist/sandbox/apply-seccomp-${arch}`,
  )
}
writeNotices('dist/THIRD-PARTY-NOTICES.txt')
