export interface Subcommand {
  name: string
  alias?: string
  summary: string
  load(): Promise<{ run(args: string[]): Promise<number> }>
}

export const SUBCOMMANDS: Subcommand[] = []
