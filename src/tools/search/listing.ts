// Checks, orders and shows the files that a search found. There may be a great many, so they keep ripgrep's names,
// such as `./src/a.ts`, until a full path is needed.
import { statSync } from 'node:fs'
import { realPath } from '../../base/paths.ts'
import { shownPath } from '../paths.ts'
import type { ToolContext } from '../types.ts'
import type { Found } from './ripgrep.ts'

/** From `--null` output. The last piece is empty, or else was cut off. */
export function namesIn({ text }: Found): string[] {
  return text.split('\0').slice(0, -1)
}

export class Listing {
  private readonly realFolder: string

  constructor(
    private readonly folder: string,
    private readonly context: ToolContext,
  ) {
    this.realFolder = realPath(folder)
  }

  /** ripgrep follows no link inside the folder, so only the folder's own path needs resolving. */
  mayRead = (name: string): boolean => {
    const path = under(this.folder, name)
    return this.context.mayRead(path, this.realFolder === this.folder ? path : under(this.realFolder, name))
  }

  shown = (name: string): string => shownPath(under(this.folder, name), this.context)

  newestFirst(names: readonly string[]): string[] {
    const byName = names.toSorted()
    const times = Float64Array.from(
      byName,
      (name) => statSync(under(this.folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    )
    const order = Uint32Array.from(byName.keys()).sort((a, b) => (times[b] as number) - (times[a] as number) || a - b)
    return Array.from(order, (index) => byName[index] as string)
  }
}

function under(folder: string, name: string): string {
  return folder === '/' ? name.slice(1) : folder + name.slice(1)
}
