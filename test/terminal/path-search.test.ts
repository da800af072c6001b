import fc from 'fast-check'
import { expect, test } from 'vitest'
import { PathSearch } from '../../src/frontends/terminal/input/path-search.ts'

const letter = fc.constantFrom('a', 'B', 'b', '.', '*', ']', '\\', '\n', 'é', 'É', '😀')
const name = fc.string({ unit: letter, minLength: 1, maxLength: 4 })
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'))
const query = fc.string({ unit: fc.oneof(letter, fc.constant('/')), minLength: 1, maxLength: 3 })

function hasInOrder(text: string, letters: string): boolean {
  const wanted = letters.toLowerCase().split('')
  for (const each of text.toLowerCase().split('')) if (each === wanted[0]) wanted.shift()
  return wanted.length === 0
}

test('exactly the files that hold the letters in order are found, whatever was searched for before', () => {
  fc.assert(
    fc.property(fc.uniqueArray(path, { size: 'medium' }), query, query, (files, first, more) => {
      const search = new PathSearch().add(files)
      for (const typed of [first, first + more, more]) {
        const found = search.find(typed, 1000).filter((each) => !each.endsWith('/'))
        expect(found.sort()).toEqual(files.filter((file) => hasInOrder(file, typed)).sort())
      }
    }),
    { seed: 1 },
  )
})

test('the next part of the path comes first, then names, parts and scattered letters', () => {
  const files = ['.env', 'a/plan.md', 'p/l/a/n', 'plan/deep/x', 'a/explanation', 'a/pelican', 'readme']
  const search = new PathSearch().add(files)
  expect(search.find('', 5)).toEqual(['a/', 'p/', 'plan/', 'readme', '.env'])
  expect(search.find('plan/', 2)).toEqual(['plan/deep/', 'plan/deep/x'])
  expect(search.find('PLAN', 10)).toEqual([
    ...['plan/', 'a/plan.md', 'plan/deep/', 'plan/deep/x', 'a/explanation'],
    ...['a/pelican', 'p/l/a/n'],
  ])
})

test('the best match is found behind any number of shorter, worse ones', () => {
  const search = new PathSearch().add([...Array.from({ length: 10_000 }, (_, i) => `x${i}/y`), 'a/long/way/down/xy.ts'])
  expect(['x', 'xy'].map((typed) => search.find(typed, 1))).toEqual([['x0/'], ['a/long/way/down/xy.ts']])
})
