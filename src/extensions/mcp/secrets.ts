import type { Env } from '../../base/env.ts'
import type { McpServer } from '../../setup/types.ts'

const SECRET_NAME = /(^|_)(token|secret|passw(or)?d|passphrase|key|auth|cookie|pat|dsn|credentials?)(_|$)/i
/** Hiding shorter values would garble ordinary words and numbers. */
const MIN_LENGTH = 6

export function isSecretName(variable: string): boolean {
  return SECRET_NAME.test(variable)
}

/** Servers and libraries quote their configuration in errors. This takes it out again. */
export class Secrets {
  private readonly values = new Set<string>()

  constructor({ transport, display }: McpServer, env: Env) {
    const undisplayed = (text: string): string[] =>
      [text, ...text.split(/[\s:@/?&=#]/)].filter((part) => !display.includes(part))
    this.add(Object.entries(env).flatMap(([name, value]) => (value && isSecretName(name) ? [value] : [])))
    if (transport.type === 'stdio') this.add([...Object.values(transport.env), ...transport.args.flatMap(undisplayed)])
    else if (transport.type !== 'sdk') this.add([...Object.values(transport.headers), ...undisplayed(transport.url)])
  }

  add(values: readonly string[]): void {
    for (const value of values.flatMap((whole) => [whole, whole.replace(/^\w+ /, '')])) {
      if (value.length >= MIN_LENGTH) this.values.add(value)
    }
  }

  hide(text: string): string {
    const longestFirst = [...this.values].sort((a, b) => b.length - a.length)
    return longestFirst.reduce((hidden, secret) => hidden.replaceAll(secret, '***'), text)
  }
}
