// node-llama-cpp is large and native, so it is no part of Reins: it is installed into Reins's folder on first use.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { run } from '../../base/process.ts'
import { headAndTail } from '../../base/text.ts'
import type { ModelsOptions } from '../types.ts'
import type { LlamaLibrary } from './library.ts'

const VERSION = '3.22.3'
export const RUNTIME = `node-llama-cpp ${VERSION}`

/** Written last, so it also marks a finished install. Our cached chunks cannot `import()` an ES module themselves. */
function loaderFile({ reinsDir }: ModelsOptions): string {
  return join(reinsDir, 'runtimes', `node-llama-cpp-${VERSION}`, 'load.cjs')
}

export function hasRuntime(options: ModelsOptions): boolean {
  return existsSync(loaderFile(options))
}

export function loadRuntime(options: ModelsOptions): Promise<LlamaLibrary> {
  return createRequire(loaderFile(options))('./load.cjs')
}

export async function installRuntime(options: ModelsOptions): Promise<void> {
  const folder = join(loaderFile(options), '..')
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ private: true, dependencies: { 'node-llama-cpp': VERSION } }),
  )
  options.onDownload?.({ label: RUNTIME, doneBytes: 0, totalBytes: 0 })
  // Its binaries come as packages, so no install script has to run.
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund']
  const result = await run('npm', args, { cwd: folder, env: options.env })
  if (result.code !== 0) throw new Error(`npm failed.\n${headAndTail(result.stderr.trim(), 2000)}`)
  writeFileSync(loaderFile(options), "module.exports = import('node-llama-cpp')\n")
}
