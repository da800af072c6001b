import { createRequire } from 'node:module'

/** The package's own entry point is an ES module, which early Node 20 cannot `require`. */
export function bundledRipgrep(): string | undefined {
  try {
    const wrapper = createRequire(import.meta.url).resolve('@vscode/ripgrep')
    return createRequire(wrapper).resolve(`@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg`)
  } catch {
    return undefined
  }
}
