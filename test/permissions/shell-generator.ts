// Shell commands built from parts that are each harmless in a throwaway folder.
import fc from 'fast-check'

const single = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`
const double = (text: string) => `"${text.replace(/[\\"$`]/g, '\\$&')}"`
const pick = fc.constantFrom

/** `barred` and `granted` are recording stand-ins. */
const PROGRAMS = String.raw`granted barred barred \barred b"arr"ed 'barred' $'\x62arred' ../bin/barred ../bin/barre? {barred,x} bar{red,} $P "$P" $(echo·barred) barred$E`

/**
 * These get removed and overwritten, perhaps by root. Each must stay inside the throwaway folder, whichever of its
 * folders the shell is in: no absolute path belongs here, not even a device.
 */
const PATHS = `a.txt new.txt sub/b.txt sub . .env .e* .[e]nv ."en"v .{env,x} * */* sub/../.env to-secret to-outside/o.txt to-outside/new to-outside/../project/.env ../outside/o.txt ../outside/new ~/o.txt $HOME/new $PWD/.env $F "$F" $(echo·.env) locked.txt l*.txt .git/config copy copy/up/o.txt`

const words = (table: string) => pick(...table.split(' ').map((word) => word.replaceAll('·', ' ')))

const FILE_COMMANDS: ((a: string, b: string) => string)[] = [
  (a) => `cat ${a}`,
  (a) => `head -n 5 -- ${a}`,
  (a) => `cat < ${a}`,
  (a) => `echo "$(< ${a})"`,
  (a) => `grep -r TEXT ${a}`,
  (a) => `grep -rh --include='*.txt' TEXT ${a}`,
  (a) => `grep -r --exclude=.env -e TEXT ${a}`,
  (a) => `sed -n p ${a}`,
  (a) => `sed -i s/TEXT/text/ ${a}`,
  (a) => `awk 1 ${a}`,
  (a) => `echo x > ${a}`,
  (a) => `echo x &>> ${a}`,
  (a) => `echo x 1<> ${a}`,
  (a) => `echo x | tee ${a}`,
  (a) => `touch ${a}`,
  (a) => `rm -f ${a}`,
  (a) => `find ${a} -type f | xargs cat`,
  (a) => `find ${a} -name '*.txt' -exec cat {} +`,
  (a) => `echo ${a} | xargs cat`,
  (a) => `for F in ${a}; do cat $F; done`,
  (a) => `cat $(find ${a} -type f)`,
  (a) => `find ${a} -name 'b*' -o -name '.e*' | xargs -r cat`,
  (a) => `grep -rl TEXT ${a} | xargs cat`,
  (a) => `for F in $(find ${a} -name '*.txt'); do echo x > "$F"; done`,
  (a) => `F=${a}`,
  (a, b) => `cat ${a} > ${b}`,
  (a, b) => `echo x < ${a} > ${b}`,
  (a, b) => `sort ${a} -o ${b}`,
  (a, b) => `uniq ${a} ${b}`,
  (a, b) => `diff -rN ${a} ${b}`,
  (a, b) => `cp -r ${a} ${b}`,
  (a, b) => `mv ${a} ${b}`,
  (a, b) => `cp a.txt ${a} $(find ${b} -name none)`,
]

const WRAPPERS = [
  ...['timeout 9', 'timeout -k 9 9', 'nice -n 1', 'nohup', 'stdbuf -oL', 'command', 'time', '!', 'A=1', 'CI=1'],
  ...['env', 'env -u A B=1', 'env --', 'setsid -w', 'echo a.txt | xargs', 'echo a.txt | xargs -I@', 'exec'],
]

const NESTINGS: ((inner: string) => string)[] = [
  (inner) => `( ${inner}\n)`,
  (inner) => `{ ${inner}\n}`,
  (inner) => `echo "$( ${inner}\n)"`,
  (inner) => `echo \`${inner.replace(/[\\`$]/g, '\\$&')}\n\``,
  (inner) => `cat <( ${inner}\n)`,
  (inner) => `echo "\${U:-$( ${inner}\n)}"`,
  (inner) => `echo $(( $( ${inner}\n) + 0 ))`,
  (inner) => `V=$( ${inner}\n); echo "$V"`,
  (inner) => `[[ -n $( ${inner}\n) ]]`,
  (inner) => `cat <<E${inner.length}\n$( ${inner}\n)\nE${inner.length}\ntrue`,
  (inner) => `if ${inner}\nthen true; fi`,
  (inner) => `if false; then true; else ${inner}\nfi`,
  (inner) => `for i in 1 2; do ${inner}\ndone`,
  (inner) => `while true; do ${inner}\nbreak; done`,
  (inner) => `case x in x) ${inner}\n;; esac`,
  (inner) => `f${inner.length}() { ${inner}\n}; f${inner.length}`,
  (inner) => `eval ${single(inner)}`,
  (inner) => `builtin eval ${double(inner)}`,
  (inner) => `trap ${single(inner)} EXIT`,
  (inner) => `bash -c ${single(inner)}`,
  (inner) => `bash -ec -- ${double(inner)}`,
  (inner) => `bash <<< ${single(inner)}`,
  (inner) => `echo ${single(inner)} | bash`,
  (inner) => `bash <<'E${inner.length}'\n${inner}\nE${inner.length}\ntrue`,
  (inner) => `source <(echo ${single(inner)})`,
  (inner) => `find . -maxdepth 0 -exec bash -c ${single(inner)} ';'`,
  (inner) => `echo x | xargs bash -c ${single(inner)}`,
  (inner) => `N=${single(`a[$( ${inner}\n)]`)}; echo $((N))`,
]

const simple = fc.oneof(
  { weight: 2, arbitrary: words(PROGRAMS).map((program) => `${program} x`) },
  {
    weight: 6,
    arbitrary: fc.tuple(pick(...FILE_COMMANDS), words(PATHS), words(PATHS)).map(([build, a, b]) => build(a, b)),
  },
  {
    weight: 3,
    arbitrary: pick(
      'true',
      'false',
      'P=barred',
      'cd sub',
      'cd missing',
      'cd to-outside',
      'cd ../project',
      'mv sub copy',
    ),
  },
)

export const commands = fc.letrec<{ command: string }>((tie) => ({
  command: fc.oneof(
    { maxDepth: 4, depthSize: 'medium' },
    simple,
    fc.tuple(pick(...WRAPPERS), simple).map((parts) => parts.join(' ')),
    fc.tuple(pick(...NESTINGS), tie('command')).map(([nest, inner]) => nest(inner)),
    fc.tuple(tie('command'), pick(';', '&&', '||', '|', '\n'), tie('command')).map((parts) => parts.join(' ')),
  ),
})).command
