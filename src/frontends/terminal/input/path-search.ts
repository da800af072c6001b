// Finds paths by a few of their letters. They are kept in long strings, shortest path first, so that a regular
// expression does the scanning and can stop at the first few matches.

const END = '\0'
const REST_OF_NAME = '[^/\\0]*/?\\0'
/** No more matches than this are kept for the next key to search in. */
const FEW = 3000
/** Anything longer was pasted, and would make a very large pattern. */
const MAX_QUERY = 300

export class PathSearch {
  /** For each length, strings of the paths that have it. */
  private readonly byLength: string[][] = []
  private readonly folders = new Set<string>()
  /** Every match of a longer query is among these. */
  private narrowed?: { query: string; texts: string[] }

  /** Their folders are found too, with a closing slash. */
  add(files: readonly string[]): this {
    const groups: string[][] = []
    const keep = (path: string): void => {
      groups[path.length] ??= []
      groups[path.length]?.push(path)
    }
    for (const file of files) {
      keep(file)
      for (let folder = parentOf(file); folder && !this.folders.has(folder); folder = parentOf(folder)) {
        // A slice of the listing would keep all of that in memory.
        this.folders.add(structuredClone(folder))
        keep(folder)
      }
    }
    groups.forEach((paths, length) => {
      this.byLength[length] ??= []
      this.byLength[length].push(textOf(paths))
    })
    this.narrowed = undefined
    return this
  }

  /** Best first: by the kind of match, and then by length. */
  find(query: string, limit: number): string[] {
    if (query.length > MAX_QUERY) return []
    const texts = this.candidates(query)
    const found = new Set<string>()
    const isNews = (path: string): boolean => !(path.endsWith('/') && path.toLowerCase() === query.toLowerCase())
    for (const pattern of patternsFor(query)) {
      if (found.size >= limit) break
      // One more, for the folder that has been typed in full.
      const paths = matches(texts, pattern, limit + 1).filter(isNews)
      for (const path of paths.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) found.add(path)
    }
    return [...found].slice(0, limit)
  }

  private candidates(query: string): string[] {
    const { narrowed } = this
    const texts = narrowed && query.startsWith(narrowed.query) ? narrowed.texts : this.byLength.flat()
    const paths = query ? matches(texts, inOrder(query, ''), FEW) : undefined
    if (!paths || paths.length === FEW) return texts
    this.narrowed = { query, texts: paths.length > 0 ? [textOf(paths)] : [] }
    return this.narrowed.texts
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

function matches(texts: readonly string[], pattern: string, limit: number): string[] {
  const expression = new RegExp(pattern, 'gi')
  const paths: string[] = []
  for (const text of texts)
    for (let match = expression.exec(text); match; match = expression.exec(text)) {
      expression.lastIndex = text.indexOf(END, match.index + 1)
      paths.push(text.slice(text.lastIndexOf(END, match.index) + 1, expression.lastIndex))
      if (paths.length === limit) return paths
    }
  return paths
}

function textOf(paths: readonly string[]): string {
  return ['', ...paths, ''].join(END)
}

/** With its closing slash, or empty at the top. */
function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
}
