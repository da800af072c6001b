// pi-tui builds its text segmenters and its emoji pattern when it is loaded. That is over a quarter of the time to the
// first prompt, and most sessions need them late or never, so this build step makes each wait for its first use.
const EAGER = /^const (\w+) = (new Intl\.Segmenter\(.*\)|\/\^\\p\{RGI_Emoji\}\$\/v);$/gm

export const deferUnicode = {
  name: 'defer-unicode',
  transform: {
    filter: { id: /pi-tui[\\/]dist[\\/]utils\.js$/ },
    handler(code) {
      if (code.match(EAGER)?.length !== 3) this.error('pi-tui has changed: see whether this step is still needed.')
      return code.replace(EAGER, (_, name, value) => {
        const method = value.startsWith('/') ? 'test' : 'segment'
        return `let ${name}Made; const ${name} = { ${method}: (text) => (${name}Made ??= ${value}).${method}(text) };`
      })
    },
  },
}
