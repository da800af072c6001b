// Finds the GGUF file behind `local/…`. Nothing is installed or downloaded without a yes.
import { existsSync } from 'node:fs'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import { messageOf, UserError } from '../../base/errors.ts'
import { absolutePath } from '../../base/paths.ts'
import type { ModelsOptions } from '../types.ts'
import type { DownloadStatus } from './library.ts'
import { hasRuntime, installRuntime, loadRuntime, RUNTIME } from './runtime.ts'

/** Trained for tool use, and among those that node-llama-cpp recommends. Each leaves about half of the memory free. */
const DEFAULTS = [
  { memoryGb: 44, sizeGb: 22, name: 'unsloth/Qwen3.6-35B-A3B-GGUF:Q4_K_M' },
  { memoryGb: 15, sizeGb: 6, name: 'unsloth/Qwen3.5-9B-GGUF:Q4_K_M' },
  { memoryGb: 7, sizeGb: 3, name: 'unsloth/Qwen3.5-4B-GGUF:Q4_K_M' },
  { memoryGb: 0, sizeGb: 1, name: 'unsloth/Qwen3.5-0.8B-GGUF:Q4_K_M' },
] as const

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*(:[\w.-]+|(\/\w[\w.-]*)+\.gguf)?$/

export function defaultLocalModel(): { name: string; sizeGb: number } {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY)
  return DEFAULTS.find(({ memoryGb }) => bytes / 2 ** 30 >= memoryGb) ?? DEFAULTS[3]
}

export async function obtainWeights(id: string, options: ModelsOptions): Promise<string> {
  const chosen = id === 'default' ? defaultLocalModel() : { name: id, sizeGb: undefined }
  const file = absolutePath(id, options.cwd, options.env.HOME ?? '')
  const isFile = /\.gguf$/i.test(id) && existsSync(file)
  if (!isFile && !HUB_NAME.test(chosen.name)) {
    throw new UserError(
      `There is no GGUF file at ${file}, and "${id}" is not a Hugging Face name like owner/repo:Q4_K_M.`,
    )
  }

  const needsRuntime = !hasRuntime(options)
  const present = isFile ? file : await alreadyDownloaded(chosen.name, options)
  const steps = [
    needsRuntime && `install ${RUNTIME} from npm (up to 1 GB)`,
    !present && `download ${chosen.name} from Hugging Face${chosen.sizeGb ? ` (about ${chosen.sizeGb} GB)` : ''}`,
  ].filter(Boolean)
  if (steps.length > 0) await getConsent(`local/${id}`, steps.join(' and '), options)
  if (needsRuntime) {
    await installRuntime(options).catch((error) => {
      throw new UserError(`${RUNTIME} could not be installed: ${messageOf(error)}`)
    })
  }
  return (
    present ??
    fromHub(chosen.name, options, 'auto').catch((error) => {
      throw new UserError(
        `${chosen.name} could not be downloaded: ${messageOf(error)}\nA new try resumes where this one stopped.`,
      )
    })
  )
}

async function getConsent(name: string, work: string, { confirm, reinsDir }: ModelsOptions): Promise<void> {
  const need = `To run ${name}, Reins has to ${work} into ${reinsDir}.`
  if (!(await confirm?.(`${need} Go ahead?`)))
    throw new UserError(`${need}\nTo allow it, run: reins models install ${name}`)
}

async function alreadyDownloaded(name: string, options: ModelsOptions): Promise<string | undefined> {
  return hasRuntime(options) ? fromHub(name, options, false).catch(() => undefined) : undefined
}

async function fromHub(name: string, options: ModelsOptions, download: 'auto' | false): Promise<string> {
  const { env, reinsDir } = options
  return (await loadRuntime(options)).resolveModelFile(`hf:${name}`, {
    directory: join(reinsDir, 'models'),
    download,
    cli: false,
    deleteTempFileOnCancel: false,
    endpoints: { huggingFace: env.HF_ENDPOINT },
    tokens: { huggingFace: env.HF_TOKEN },
    onProgress: progressOf(name, options),
  })
}

/** The library reports every packet, and the end several times. */
function progressOf(label: string, { onDownload }: ModelsOptions): (status: DownloadStatus) => void {
  let reported: number | undefined
  return ({ downloadedSize: doneBytes, totalSize: totalBytes }) => {
    const megabytesLeft = Math.ceil((totalBytes - doneBytes) / 1e6)
    if (megabytesLeft !== reported) onDownload?.({ label, doneBytes, totalBytes })
    reported = megabytesLeft
  }
}
