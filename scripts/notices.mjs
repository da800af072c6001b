// The licences of the code that the bundles really contain.
import { writeFileSync } from 'node:fs'
import { licensePlugin } from 'rolldown-license-plugin'

const PREFACE = `Reins bundles the packages below, each under its own licence.

sandbox/apply-seccomp-x64 and sandbox/apply-seccomp-arm64 are unchanged copies from @anthropic-ai/sandbox-runtime,
whose source is at https://github.com/anthropics/sandbox-runtime. They are statically linked with the
GNU C Library, which is under the LGPL, version 2.1 or later: https://www.gnu.org/software/libc/`

const notices = new Map()

/** A plugin for each build whose output is shipped. */
export const collectNotices = licensePlugin({
  allow: ({ license, licenseText }) => Boolean(license || licenseText),
  failOnUnlicensed: true,
  done(packages) {
    for (const { name, version, license, licenseText } of packages) {
      const text =
        licenseText.replaceAll('\r', '').trim() ||
        `The package ships no licence file. See https://spdx.org/licenses/${license}`
      notices.set(`${name} ${version}${license && ` (${license})`}`, text)
    }
  },
})

/** Packages with the same text share one copy of it. */
export function writeNotices(file) {
  const byText = new Map()
  for (const [title, text] of [...notices].sort()) byText.set(text, [...(byText.get(text) ?? []), title])
  const sections = [...byText].map(([text, titles]) => `${titles.join('\n')}\n\n${text}`)
  writeFileSync(file, `${[PREFACE, ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`)
}
