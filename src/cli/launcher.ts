#!/usr/bin/env node
// The executable. It loads the bundled chunks with V8's code cache, which spares compiling them at each start.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Script } from 'node:vm'
import { keepHeapSmall, withStandardFlags } from './heap.ts'

type ChunkModule = { exports: unknown }
type ChunkBody = (exports: unknown, load: NodeJS.Require, module: ChunkModule, file: string, dir: string) => void

const chunkDir = join(__dirname, 'chunks')
const reinsDir = process.env.REINS_HOME || (process.env.HOME && join(process.env.HOME, '.reins'))
const cacheDir = reinsDir && join(reinsDir, 'cache', 'code', process.version)
const modules = new Map<string, ChunkModule>()
const uncached = new Map<string, Script>()

const load = Object.assign((id: string) => (id.startsWith('./') ? loadChunk(id.slice(2)) : require(id)), require)

function loadChunk(name: string): unknown {
  const known = modules.get(name)
  if (known) return known.exports
  const module: ChunkModule = { exports: {} }
  modules.set(name, module)
  const file = join(chunkDir, name)
  const body: ChunkBody = compile(file, name).runInThisContext()
  body(module.exports, load, module, file, chunkDir)
  return module.exports
}

/** A chunk's name holds the hash of its content, so the name is the cache's key. */
function compile(filename: string, name: string): Script {
  const cacheFile = cacheDir && join(cacheDir, name)
  const cachedData = cacheFile ? attempt(() => readFileSync(cacheFile)) : undefined
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`
  const script = withStandardFlags(() => new Script(source, { filename, cachedData }))
  if (cacheFile && (!cachedData || script.cachedDataRejected)) uncached.set(cacheFile, script)
  return script
}

/** At exit, so that the cache holds the functions that this run has compiled on demand. */
function saveCaches(): void {
  for (const [file, script] of uncached) {
    mkdirSync(join(file, '..'), { recursive: true, mode: 0o700 })
    writeFileSync(`${file}.${process.pid}`, script.createCachedData())
    renameSync(`${file}.${process.pid}`, file)
  }
}

/** A missing cache, a full disk or a read-only home only costs time. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}

declare const MAIN_CHUNK: string

process.on('exit', () => attempt(() => withStandardFlags(saveCaches)))
keepHeapSmall()
loadChunk(MAIN_CHUNK)
