// Finds paths by a few of their letters. The paths are one string, shortest first, so that a regular expression does
// the scanning and can stop at the first few matches.

const END = '\0'
const REST_OF_NAME = '[^/\\0]*/?\\0'
/** No more matches than this are kept for the next key to search in. */
const FEW = 3000
/** Anything longer was pasted, and would make a very large pattern. */
const MAX_QUERY = 300

export class PathSearch {
  private readonly all: string
  /** Every match of a longer query is among these. */
  private narrowed = { query: '', text: '' }

  /** The folders of the files are found too, with a closing slash. */
  constructor(files: readonly string[]) {
    const byLength: string[][] = []
    for (const path of [...foldersOf(files), ...files]) {
      byLength[path.length] ??= []
      byLength[path.length]?.push(path)
    }
    this.all = textOf(byLength.filter(Boolean).map((paths) => paths.join(END)))
  }

  /** Best first: by the kind of match, and then by length. */
  find(query: string, limit: number): string[] {
    if (query.length > MAX_QUERY) return []
    const text = this.candidates(query)
    const found = new Set<string>()
    const isNews = (path: string): boolean => !(path.endsWith('/') && path.toLowerCase() === query.toLowerCase())
    for (const pattern of patternsFor(query)) {
      if (found.size >= limit) break
      // One more, for the folder that has been typed in full.
      const paths = matches(text, pattern, limit + 1).filter(isNews)
      for (const path of paths.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) found.add(path)
    }
    return [...found].slice(0, limit)
  }

  private candidates(query: string): string {
    const { narrowed } = this
    const text = narrowed.query && query.startsWith(narrowed.query) ? narrowed.text : this.all
    const paths = query ? matches(text, inOrder(query, ''), FEW) : undefined
    if (!paths || paths.length === FEW) return text
    this.narrowed = { query, text: textOf(paths) }
    return this.narrowed.text
  }
}

/** The next part of a path as typed, hidden ones last; a name's start; any part; and then letters in order. */
function patternsFor(query: string): string[] {
  const exact = lettersOf(query).join('')
  return [
    ...(/(^|\/)$/.test(query) ? [`\\0${exact}(?!\\.)${REST_OF_NAME}`] : []),
    `\\0${exact}${REST_OF_NAME}`,
    `/${exact}${REST_OF_NAME}`,
    ...(query ? [exact, inOrder(query, '/') + REST_OF_NAME, inOrder(query, '')] : []),
  ]
}

/** Each gap excludes the letter after it, so that there is only one way to match and little to retry. */
function inOrder(query: string, barrier: string): string {
  return lettersOf(query).reduce((pattern, letter) => `${pattern}[^\\0${barrier}${letter}]*${letter}`)
}

function lettersOf(query: string): string[] {
  return query.split('').map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

function matches(text: string, pattern: string, limit: number): string[] {
  const expression = new RegExp(pattern, 'gi')
  const paths: string[] = []
  for (let match = expression.exec(text); match && paths.length < limit; match = expression.exec(text)) {
    expression.lastIndex = text.indexOf(END, match.index + 1)
    paths.push(text.slice(text.lastIndexOf(END, match.index) + 1, expression.lastIndex))
  }
  return paths
}

function textOf(paths: readonly string[]): string {
  return paths.length > 0 ? END + paths.join(END) + END : ''
}

function foldersOf(files: readonly string[]): Set<string> {
  const folders = new Set<string>()
  for (const file of files)
    for (let folder = parentOf(file); folder && !folders.has(folder); folder = parentOf(folder)) folders.add(folder)
  return folders
}

/** With its closing slash, or empty at the top. */
function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
}
