import hljs from 'highlight.js/lib/core'
import bash from 'highlight.js/lib/languages/bash'
import c from 'highlight.js/lib/languages/c'
import cpp from 'highlight.js/lib/languages/cpp'
import csharp from 'highlight.js/lib/languages/csharp'
import css from 'highlight.js/lib/languages/css'
import diff from 'highlight.js/lib/languages/diff'
import dockerfile from 'highlight.js/lib/languages/dockerfile'
import go from 'highlight.js/lib/languages/go'
import ini from 'highlight.js/lib/languages/ini'
import java from 'highlight.js/lib/languages/java'
import javascript from 'highlight.js/lib/languages/javascript'
import json from 'highlight.js/lib/languages/json'
import kotlin from 'highlight.js/lib/languages/kotlin'
import makefile from 'highlight.js/lib/languages/makefile'
import php from 'highlight.js/lib/languages/php'
import python from 'highlight.js/lib/languages/python'
import ruby from 'highlight.js/lib/languages/ruby'
import rust from 'highlight.js/lib/languages/rust'
import sql from 'highlight.js/lib/languages/sql'
import swift from 'highlight.js/lib/languages/swift'
import typescript from 'highlight.js/lib/languages/typescript'
import xml from 'highlight.js/lib/languages/xml'
import yaml from 'highlight.js/lib/languages/yaml'
import { blue, cyan, dim, green, magenta, type Paint, plain, red, yellow } from '../style.ts'

const LANGUAGES = {
  bash,
  c,
  cpp,
  csharp,
  css,
  diff,
  dockerfile,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  makefile,
  php,
  python,
  ruby,
  rust,
  sql,
  swift,
  typescript,
  xml,
  yaml,
}
const SCOPES: [Paint, string[]][] = [
  [magenta, ['keyword', 'name', 'selector-tag']],
  [green, ['string', 'regexp', 'addition']],
  [yellow, ['number', 'literal', 'symbol']],
  [blue, ['title', 'section', 'selector-class', 'selector-id']],
  [cyan, ['built_in', 'type', 'attr', 'attribute']],
  [dim, ['comment', 'meta']],
  [red, ['deletion']],
  [plain, ['subst']],
]
const PAINTS = new Map(SCOPES.flatMap(([paint, scopes]) => scopes.map((scope) => [scope, paint] as const)))
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" }
/** Some grammars are slow on minified code. */
const VERY_LONG_LINE = /^.{1000}/m

/** One styled line for each line of the code. */
export function highlight(code: string, language: string): string[] {
  // Most answers hold no code, so the grammars are not built before one does.
  if (hljs.listLanguages().length === 0)
    for (const [name, grammar] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, grammar)
  if (!hljs.getLanguage(language) || VERY_LONG_LINE.test(code)) return code.split('\n')
  const html = hljs.highlight(code, { language, ignoreIllegals: true }).value
  const open: Paint[] = []
  const styled = html.replace(/<span class="(?:hljs-)?([\w-]+)[^>]*>|<\/span>|([^<\n]+)/g, (_, scope, text) => {
    const paint = open.at(-1) ?? plain
    if (text) return paint(text.replace(/&[#\w]+;/g, (entity: string) => ENTITIES[entity] ?? entity))
    if (scope) open.push(PAINTS.get(scope) ?? paint)
    else open.pop()
    return ''
  })
  return styled.split('\n')
}
