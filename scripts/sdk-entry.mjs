// What `import` and `require` of the package find: two small files that lead to the SDK's chunk, and its types.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isolatedDeclarationSync } from 'rolldown/experimental'

const SOURCE = 'src/frontends/sdk'
const TARGET = 'dist/sdk'

export function writeSdkEntry({ fileName, exports }) {
  write('index.cjs', `module.exports = require('../chunks/${fileName}')\n`)
  // Both kinds of module get the same copy. `require` spares Node scanning the chunk for its exports.
  write(
    'index.mjs',
    `import { createRequire } from 'node:module'\nexport const { ${exports.join(', ')} } = createRequire(import.meta.url)('./index.cjs')\n`,
  )
  write('index.d.mts', "export * from './index.cjs'\n")
  writeDeclarations()
}

/** Of the entry, and of every file that those declarations name. */
function writeDeclarations() {
  const files = new Set(['index.ts'])
  for (const file of files) {
    if (file.startsWith('..')) throw new Error(`The SDK's types must stand alone, but they refer to ${file}.`)
    const { code, errors } = isolatedDeclarationSync(file, readFileSync(join(SOURCE, file), 'utf8'))
    if (errors.length > 0) throw new Error(`${file}: ${errors[0].message}`)
    const published = code.replace(/from "(\..*)\.ts"/g, (_, path) => {
      files.add(join(dirname(file), `${path}.ts`))
      return `from "${path}.cjs"`
    })
    write(file.replace(/\.ts$/, '.d.cts'), published)
  }
}

function write(name, text) {
  mkdirSync(dirname(join(TARGET, name)), { recursive: true })
  writeFileSync(join(TARGET, name), text)
}
