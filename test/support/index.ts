// What an end-to-end test imports. It runs dist/reins.cjs, or the program that REINS_TEST_CLI names.
//
//   import { bash, expect, say, test } from '../support/index.ts'
//
//   test('a denied command does not run', async ({ world }) => {    // a throwaway home and trusted git project
//     world.files({ 'a.txt': 'text' })                              // also .home({...}) and .sh('git add -A')
//     world.settings({ permissions: { deny: ['Bash(rm *)'] } })
//     const run = await world.run([bash('rm a.txt'), say('ok')], { allow: 'Bash', args: ['--max-turns', '5'] })
//     expect(run.results[0].error).toBe(true)                       // what the model was told about each call
//     expect(run.last).toMention('rm a.txt', 'denied')              // every part; with .not, none of them
//     expect(world.exists('a.txt')).toBe(true)                      // also .read, .json, .homeJson and .path
//   })
//
// A run has code, stdout, stderr, events, init, result, requests, results, and first and last (a request's text).
// The script lists the model's answers (model/steps.ts); an entry may be a function of the request. Once it is used
// up the model says "done", once. A further request, or one that the real API would reject, fails the test.
// Options: prompt, args, allow, format, env, cwd, stdin, drive(child), timeout, fallback (answers all further
// requests), routes ({ MARKER: script } for subagents and hooks, seen in run.seen.MARKER), onOther, before(url).
// world.exec(args) runs a subcommand; world.spawn(args) leaves it running; world.serve(script) is the model alone.
import { test as base, expect } from 'vitest'
import { World } from './world.ts'

export { setTimeout as sleep } from 'node:timers/promises'
export * from './config.ts'
export * from './json-lines.ts'
export { textOf } from './model/content.ts'
export * from './model/steps.ts'
export { expect, World }

export const test = base.extend<{ world: World }>({
  world: async ({ onTestFailed }, use) => {
    const world = new World()
    onTestFailed(() => {
      if (world.lastExit?.stderr) console.error(`The program's stderr:\n${world.lastExit.stderr.slice(-2000)}`)
    })
    await use(world)
    await world.dispose()
  },
})

declare module 'vitest' {
  interface Matchers {
    /** The text contains every part. Negated, it contains none of them. */
    toMention(...parts: string[]): void
  }
}

expect.extend({
  toMention(text: unknown, ...parts: string[]) {
    if (typeof text !== 'string') throw new TypeError(`Expected text, but got ${JSON.stringify(text)}`)
    const wrong = parts.filter((part) => text.includes(part) === Boolean(this.isNot))
    const excerpt = text.length > 1500 ? `…${text.slice(-1500)}` : text
    return {
      pass: this.isNot ? wrong.length > 0 : wrong.length === 0,
      message: () => `${this.isNot ? 'Unexpected' : 'Missing'} ${JSON.stringify(wrong)} in:\n${excerpt}`,
    }
  },
})
