import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sleep, type World } from '../support/index.ts'

export const projectName = (world: World) => world.dir.replace(/[^A-Za-z0-9]/g, '-')
export const transcriptFolder = (world: World) => world.homePath(`.reins/projects/${projectName(world)}`)
export const transcriptPath = (world: World, id: string) => join(transcriptFolder(world), `${id}.jsonl`)
export const transcriptIds = (world: World) =>
  readdirSync(transcriptFolder(world)).flatMap((name) => name.match(/^(.+)\.jsonl$/)?.[1] ?? [])
export const transcriptText = (world: World, id: string) => readFileSync(transcriptPath(world, id), 'utf8')

export async function until(condition: () => unknown) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 1000) throw new Error(`Waited in vain for ${condition}`)
    await sleep(20)
  }
}
