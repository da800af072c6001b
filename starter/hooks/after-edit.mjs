// PostToolUse: formats the edited file, checks its types, then runs the tests that relate to it. These are one hook
// because hooks run side by side, and a check must not read the file while the formatter writes it.
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { event, object, projectDir, untestedMarker } from './lib/hook.mjs'
import { failureOf, nearest, run, textOf } from './lib/project.mjs'

const file = event.tool_input.file_path
const extension = extname(file).slice(1)
const find = (name) => nearest(dirname(file), name)
const installed = (name) => find(`node_modules/.bin/${name}`)

/** A file that does not parse is left as it is: the checks that follow say more about it. */
function format() {
  const usesRuff = find('ruff.toml') || find('.ruff.toml') || textOf(find('pyproject.toml')).includes('[tool.ruff')
  if (extension === 'py') return usesRuff && run([find('.venv/bin/ruff') ?? 'ruff', 'format', '--force-exclude', file])
  if (extension === 'go') return run(['gofmt', '-w', file])
  if (extension === 'rs') return formatRust()
  return installed('prettier') && run([installed('prettier'), '--write', '--ignore-unknown', file], packageDir())
}

/** Through a pipe, because given a path rustfmt also rewrites every module below it. */
function formatRust() {
  const [, edition = '2021'] = /^edition\s*=\s*"(\d+)"/m.exec(textOf(find('Cargo.toml'))) ?? []
  const { status, stdout } = run(['rustfmt', '--edition', edition], dirname(file), textOf(file))
  if (status === 0 && stdout) writeFileSync(file, stdout)
}

function typeErrors() {
  const config = /^[cm]?tsx?$/.test(extension) && installed('tsc') && find('tsconfig.json')
  return config && failureOf([installed('tsc'), '--noEmit', '--pretty', 'false'], dirname(config))
}

function relatedFailures() {
  if (extension === 'go') return find('go.mod') && failureOf(['go', 'test', '.'], dirname(file))
  if (extension === 'py') {
    const name = basename(file).replace(/^(test_)?/, 'test_')
    const tests = find(name) ?? find(`tests/${name}`)
    return tests && failureOf([find('.venv/bin/pytest') ?? 'pytest', '-q', tests], projectDir)
  }
  if (!/^[cm]?[jt]sx?$/.test(extension)) return undefined
  if (installed('vitest'))
    return failureOf([installed('vitest'), 'related', file, '--run', '--passWithNoTests'], packageDir())
  return (
    installed('jest') && failureOf([installed('jest'), '--passWithNoTests', '--findRelatedTests', file], packageDir())
  )
}

function packageDir() {
  return dirname(find('package.json') ?? file)
}

if (file.startsWith(`${projectDir}/`)) {
  if (extension !== 'md') {
    mkdirSync(dirname(untestedMarker()), { recursive: true })
    writeFileSync(untestedMarker(), '')
  }
  format()
  const failure = typeErrors() || relatedFailures()
  if (failure) object(failure)
}
