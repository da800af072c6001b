// What well-known programs do with their arguments. A program that is not listed could do anything.

import { list } from '../step.ts'
import { hasFlag, type Options } from './options.ts'
import { isPlainAwk, isPlainJq, isPlainSed } from './scripts.ts'
import { grepOmissions, type Omissions, ripgrepOmissions } from './searches.ts'

/** Lists of flags are written as one string. */
export interface Program {
  /** `text`: not files. `list`: files whose names and sizes it shows. `copy`: read, but the last is written. */
  operands: 'text' | 'list' | 'read' | 'edit' | 'copy' | 'move' | 'remove'
  /** `edits` runs unasked in acceptEdits mode and `runs` never does. Absent for a program that changes nothing. */
  kind?: 'edits' | 'runs'
  /** Flags that take a value, besides those below. */
  valued?: string
  /** Flags whose value is a file to read, or to write. */
  reading?: string
  writing?: string
  /** Flags that make it write, run something, or open files that the command does not name. */
  unsafe?: string
  /** Flags that make it change its operands. */
  inPlace?: string
  /** The first operand is a pattern or a script, unless one of `inline` or `fromFile` gives that. */
  script?: { inline: string; fromFile: string; isPlain?: (text: string) => boolean }
  /** The flags with which it reads through folders, or `true` if it always does. */
  deep?: string | true
  /** The same for following the links that it meets there. */
  follows?: string | true
  /** Operands past this many are written to, or set something. */
  maxOperands?: number
  /** Flags count only before the first operand. */
  flagsFirst?: boolean
  /** Without an operand it works on the current folder. */
  startsHere?: boolean
  /** What it passes over in a folder. */
  passesOver?(options: Options): Omissions
  /** A condition for being harmless that the lists above cannot express. */
  requires?(options: Options): boolean
}

const GREP: Program = {
  operands: 'read',
  valued: `-A -B -C -m -d -D --after-context --before-context --context --max-count --include --exclude --exclude-dir
    --directories --devices --label --binary-files --group-separator`,
  reading: '--exclude-from',
  follows: '-R --dereference-recursive -S',
  script: { inline: '-e --regexp', fromFile: '-f --file' },
  deep: '-r -R -d --recursive --dereference-recursive --directories',
  passesOver: grepOmissions,
}

const TABLE: Record<string, Program> = {
  [`echo true false : pwd sleep seq basename dirname uname whoami id groups nproc arch uptime free tty which type tr
    expr numfmt locale getconf cal tput help exit return break continue`]: { operands: 'text' },
  // Names in lower case are not ones that the shell or other programs act on.
  read: {
    operands: 'text',
    unsafe: '-a -u',
    requires: ({ operands }) => operands.every(({ text }) => /^(?!path$)[a-z_]+$/.test(text)),
  },
  wait: { operands: 'text', unsafe: '-p' },
  printf: { operands: 'text', unsafe: '-v', flagsFirst: true },
  'test [': {
    operands: 'text',
    unsafe: '-v -R',
    requires: ({ operands }) => operands.every(({ text }) => text !== '-v'),
  },
  date: {
    operands: 'text',
    valued: '-d --date -I?',
    reading: '-f --file -r --reference',
    unsafe: '-s --set',
    requires: ({ operands }) => operands.every(({ text }) => text.startsWith('+')),
  },
  'history ifconfig': { operands: 'text', unsafe: '-c -d -n -r -w -p -s -a', maxOperands: 0 },
  lsof: {
    operands: 'text',
    unsafe: '-D',
    requires: ({ operands }) => !operands.some(({ text }) => text.startsWith('+')),
  },
  'ss netstat': { operands: 'text', unsafe: '-K -D -F --kill --diag --filter' },
  docker: {
    operands: 'text',
    flagsFirst: true,
    requires: ({ flags, operands }) => flags.length === 0 && /^(ps|images|logs)$/.test(operands[0]?.text ?? ''),
  },
  hostname: { operands: 'text', unsafe: '-F --file -b --boot', maxOperands: 0 },
  // In the BSD style, which `-x` switches on, `e` shows each process's environment.
  ps: {
    operands: 'text',
    valued: '-o -p',
    unsafe: '-E',
    requires: (options) =>
      options.operands.every(({ text }) => /^[auxwf]+$/.test(text)) &&
      !(hasFlag(options, ['-e']) && (options.operands.length > 0 || hasFlag(options, ['-x', '-u']))),
  },
  'pgrep pidof': { operands: 'text', unsafe: '-F --pidfile --signal' },

  'cd pushd popd realpath readlink df': { operands: 'list' },
  ls: { operands: 'list', startsHere: true, valued: '--ignore --hide', unsafe: '-L --dereference' },
  stat: { operands: 'list', valued: '-c --format --printf' },
  du: {
    operands: 'list',
    startsHere: true,
    valued: '-d --max-depth --exclude',
    reading: '-X --exclude-from --files0-from',
    unsafe: '--files0-from -L',
  },
  wc: { operands: 'list', reading: '--files0-from', unsafe: '--files0-from' },
  tree: {
    operands: 'list',
    startsHere: true,
    unsafe: '-o -R -l --fromfile --fromtabfile --infofile --gitfile --hintro --houtro',
  },
  'fd fdfind': {
    operands: 'list',
    startsHere: true,
    valued: '-e -t -d -E --extension --type --max-depth --exclude',
    unsafe: '-x -X -l -L --exec --exec-batch --list-details --follow --search-path --base-directory -C',
    script: { inline: '', fromFile: '' },
  },
  file: {
    operands: 'list',
    reading: '-f --files-from',
    unsafe: '-C --compile -f --files-from -m --magic-file -z -Z --uncompress',
  },

  'cat tac rev nl fold fmt expand unexpand column comm cmp od hexdump paste join pr tsort zcat': { operands: 'read' },
  'head tail': { operands: 'read', valued: '-n -c --lines --bytes' },
  cut: { operands: 'read', valued: '-d -f -c -b --delimiter --fields --characters --bytes --output-delimiter' },
  'md5sum sha1sum sha256sum sha512sum shasum cksum b2sum': { operands: 'read', unsafe: '-c --check' },
  'base64 base32': { operands: 'read', valued: '-w --wrap', unsafe: '-o --output -i --input' },
  strings: {
    operands: 'read',
    valued: '-n',
    requires: ({ operands }) => !operands.some(({ text }) => text.startsWith('@')),
  },
  uniq: { operands: 'read', valued: '-f -s -w', maxOperands: 1 },
  xxd: { operands: 'read', valued: '-l', unsafe: '-r', maxOperands: 1 },
  sort: {
    operands: 'read',
    valued: '-k -t -S --key --field-separator',
    reading: '--random-source --files0-from',
    writing: '-o --output',
    unsafe: '--compress-program --files0-from -T --temporary-directory',
  },
  diff: {
    operands: 'read',
    valued: '-U -C -I -x --exclude --label',
    reading: '-X --exclude-from --from-file --to-file',
    unsafe: '-l --paginate',
    follows: true,
    deep: true,
  },
  'grep egrep fgrep': GREP,
  rg: {
    operands: 'read',
    valued: `-A -B -C -m -g -t -T -j -M -r -E -d --after-context --before-context --context --max-count --glob --iglob
      --type --type-not --type-add --threads --max-columns --replace --encoding --max-depth --max-filesize --color
      --colors --sort --sortr --engine`,
    reading: '--ignore-file',
    unsafe: '--pre --hostname-bin -z --search-zip',
    follows: '-L --follow',
    script: { inline: '-e --regexp', fromFile: '-f --file' },
    deep: true,
    passesOver: ripgrepOmissions,
  },
  sed: {
    operands: 'read',
    valued: '-i? -l --line-length',
    // The suffix for a backup may be a path.
    requires: ({ flags }) =>
      flags.every(({ name, value }) => !/^--?i/.test(name) || /^[\w.~-]*$/.test(value?.text ?? '')),
    unsafe: '-I',
    inPlace: '-i --in-place',
    script: { inline: '-e --expression', fromFile: '-f --file', isPlain: isPlainSed },
  },
  'awk gawk mawk': {
    operands: 'read',
    valued: '-F -v --field-separator --assign',
    unsafe: '-i -l -E -d -D -o -p -W --include --load --exec --dump-variables --debug --pretty-print --profile',
    script: { inline: '-e --source', fromFile: '-f --file', isPlain: isPlainAwk },
  },
  jq: {
    operands: 'read',
    valued: '--indent',
    unsafe: '-L --library-path --run-tests --rawfile --slurpfile --argfile',
    script: { inline: '', fromFile: '-f --from-file', isPlain: isPlainJq },
  },

  mkdir: { operands: 'edit', kind: 'edits', valued: '-m --mode' },
  touch: { operands: 'edit', kind: 'edits', valued: '-d -t -r --date --reference' },
  rm: { operands: 'remove', kind: 'edits', deep: '-r -R --recursive' },
  rmdir: { operands: 'remove', kind: 'edits', deep: true, unsafe: '-p --parents' },
  mv: {
    operands: 'move',
    kind: 'edits',
    writing: '-t --target-directory',
    unsafe: '-b -S -T --backup --suffix --no-target-directory',
    deep: true,
  },
  cp: {
    operands: 'copy',
    kind: 'edits',
    writing: '-t --target-directory',
    unsafe: '-s -l -L -b -S -T --no-target-directory --symbolic-link --link --dereference --backup --suffix --parents',
    deep: '-r -R -a --recursive --archive',
    follows: '-L --dereference',
  },

  'tee shred unlink': { operands: 'edit', kind: 'runs' },
  truncate: { operands: 'edit', kind: 'runs', valued: '-s --size -r --reference' },
  'ln install rsync scp': {
    operands: 'copy',
    kind: 'runs',
    valued: '-m --exclude',
    deep: '-r -a --recursive --archive',
  },
  [`source . less more bat batcat view vi vim nano shuf split csplit iconv yq zgrep bzcat xzcat zstdcat sdiff diff3 look
    ptx openssl`]: { operands: 'read', kind: 'runs' },
  // As a stand-in for sed. What its script opens is not seen.
  perl: {
    operands: 'read',
    kind: 'runs',
    valued: '-i? -F? -I -M? -m?',
    inPlace: '-i',
    flagsFirst: true,
    script: { inline: '-e -E', fromFile: '' },
  },
  'gzip bzip2 xz zstd zip tar': { operands: 'read', kind: 'runs', valued: '-C --directory --exclude -x', deep: true },
  xargs: { operands: 'text', kind: 'runs', reading: '-a --arg-file', flagsFirst: true },
  'ag ack': { operands: 'read', kind: 'runs', script: { inline: '', fromFile: '' }, deep: true },
}

export const PROGRAMS: ReadonlyMap<string, Program> = new Map(
  Object.entries(TABLE).flatMap(([names, program]) => list(names).map((name) => [name, program])),
)

/** Commands that only print a version, without reading the project's own config. */
export const VERSION_QUERY = /^((node|python3?|ruby|perl|php|java|gcc|clang|make|git) --version|node -v|python3? -V)$/
