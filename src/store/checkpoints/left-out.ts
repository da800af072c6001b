import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { count } from '../../base/text.ts'
import { itemsOf, REPLACEABLE_FOLDERS, type Store, zeroEnded } from './store.ts'

const MAX_NAMED = 5

/** Says what a snapshot left out, before anything can happen to it. Each name is told once for a folder. */
export function leftOutNotice(store: Store, names: readonly string[]): string | undefined {
  const record = store.path('told')
  const told = new Set(existsSync(record) ? itemsOf(readFileSync(record, 'utf8')) : [])
  const news = names.filter((name) => !told.has(name) && !REPLACEABLE_FOLDERS.includes(basename(name)))
  if (news.length === 0) return undefined
  appendFileSync(record, zeroEnded(news))
  const others = news.length > MAX_NAMED ? ` and ${count(news.length - MAX_NAMED, 'other')}` : ''
  return `Too large or unreadable to save, so undo cannot bring them back: ${news.slice(0, MAX_NAMED).join(', ')}${others}.`
}
