// Keeps credentials out of what is shown. Only single tokens are masked, so a mask never conceals a command.
const SECRET_NAME =
  /(?:^|[_-])(?:token|secret|password|passwd|passphrase|(?:api)?key|auth|authorization|cookie|pat|credentials?)$/i
const BARE_TOKEN = /^(?:(?:Bearer|Basic|token) )?[\w+/=.~-]+$/i
const KNOWN_TOKEN = /\b(?:sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|sbp_|npm_)[\w-]{16,}/g
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)(?!\$\{)[^\s/@]+@/g
const MASK = '***'

export function maskValue(name: string, value: string): string {
  return SECRET_NAME.test(name) && BARE_TOKEN.test(value) ? MASK : maskText(value)
}

export function maskText(text: string): string {
  return text
    .replace(KNOWN_TOKEN, MASK)
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(/(?<![\w-])([\w-]+)(=|: )((?:Bearer |Basic )?[\w+/=.~-]+)/g, (whole, name: string, between: string) =>
      SECRET_NAME.test(name) ? `${name}${between}${MASK}` : whole,
    )
}

export function maskWords(words: readonly string[]): string[] {
  return words.map((word, index) => maskValue(words[index - 1]?.match(/^--.*/)?.[0] ?? '', word))
}
