// Recognises scripts for sed, awk and jq that only turn their input into output. Anything unfamiliar is not plain.

const MAX_LENGTH = 2000

/** Text up to a delimiter. Versions of sed disagree on a delimiter inside brackets, so that is not accepted. */
const until = (mark: string): string =>
  String.raw`(?:\\.|\[\^?\]?(?:\[:\w+:\]|[^\][${mark}\n])*\]|[^\\[${mark}\n])*[${mark}]`
const replacement = (mark: string): string => String.raw`(?:\\.|[^\\${mark}\n])*[${mark}]`

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|\+\d+|/${until('/')}I?)`
const SUBSTITUTE = [...'/|#,:@'].map((mark) => String.raw`[sy][${mark}]${until(mark)}${replacement(mark)}[gpiImM\d]*`)
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:,${ADDRESS})? *)?(?:! *)?(?:\{|(?:[pdnNPDgGhHxlz=}]|[qQ]\d*|${SUBSTITUTE.join('|')})(?= *(?:[;}\n]|$)))`,
  'gy',
)

export function isPlainSed(script: string): boolean {
  return script.length <= MAX_LENGTH && /^[\s;]*$/.test(script.replace(SED_COMMAND, ''))
}

export function isPlainAwk(script: string): boolean {
  const [, ...afterPrint] = script.split('print')
  return !/system|getline|ENVIRON|ARG[VC]|SYMTAB|@|\\\n/.test(script) && !/[>|]/.test(afterPrint.join(''))
}

export function isPlainJq(filter: string): boolean {
  return !/(?<![.\w])(env|import|include|modulemeta|get_search_list)\b|\$\s*ENV\b/.test(filter)
}

/** The shell text that a script for awk or sed would run. `undefined` stands for text that it puts together as it runs. */
export function commandsIn(program: string, script: string): (string | undefined)[] {
  if (program === 'sed') {
    if (isPlainSed(script)) return []
    return [...script.matchAll(/(?:^|[;{\n\d$/])\s*e(?: +(.+)|[gp]*\s*(?:$|[;}\n]))|[/|#][gpiI]+e[gp]*$/g)].map(
      ([, text]) => text,
    )
  }
  const strings = /"(?:\\.|[^"\\])*"/g
  const calls = [...script.matchAll(/\bsystem\s*\((?:\s*"([^"\\]*)"\s*\))?/g)].map(([, text]) => text)
  const pipes = /\|&?\s*getline|\bprintf?\b[^;}|]*\|(?!\|)/.test(script.replace(strings, '""'))
  return pipes ? [...calls, undefined] : calls
}

/** The files that a script for awk or sed reads by name. */
export function filesIn(script: string): string[] {
  const reads = script.matchAll(/(?:^|[;{\n\d$/])\s*[rR] +(.+)|\bgetline\b[^;<]{0,80}<\s*"([^"]+)"/g)
  return [...reads].map(([, bySed, byAwk]) => bySed ?? byAwk ?? '')
}
