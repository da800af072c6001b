// Builds on `npm ci`, on `npm pack`, and when npm installs from a git URL.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, realpathSync, unlinkSync } from 'node:fs'
import { basename, join } from 'node:path'

// For `npm install --global <git URL>`, npm passes --global on to its temporary clone. The clone then gets
// no dependencies, and a link to it takes the place of the folder that the package is about to be unpacked in.
if (process.env.npm_config_global && basename(process.cwd()).startsWith('git-clone')) {
  if (!existsSync('node_modules/rolldown')) {
    execFileSync('npm', ['ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts'], {
      stdio: 'inherit',
    })
  }
  const target = join(process.env.npm_config_global_prefix, 'lib/node_modules/reins')
  if (existsSync(target) && realpathSync(target) === process.cwd()) {
    unlinkSync(target)
    // The link has also displaced ripgrep, our one dependency that is not bundled.
    cpSync('node_modules/@vscode', join(target, 'node_modules/@vscode'), { recursive: true })
  }
}
await import('./build.mjs')
