// Large files and large repositories.
import { hasReceipts, times, writeSourceTree } from '../fixtures.ts'
import { headless } from '../headless.ts'
import type { Workload } from '../types.ts'

export const workloads: Workload[] = [
  {
    name: 'search 100,000 files',
    prepare(world, agent) {
      const { search } = agent
      if (!search) return
      writeSourceTree(world, 100_000)
      world.files({ 'src/package5/module500/text.ts': '// needle 1-ran\n', 'src/package7/module700/2-ran.needle': '' })
      return headless(world, agent, {
        args: search.args,
        // Or whoever goes first would pay for what the system has dropped from its file cache.
        reset: () => world.sh('grep -rc needle src > /dev/null'),
        steps: [search.grep('needle \\d+'), search.glob('**/*.needle')],
        done: hasReceipts(2),
        figures: ({ steps: [grep = Number.NaN, glob = Number.NaN] }) => ({ 'ms for Grep': grep, 'ms for Glob': glob }),
      })
    },
  },
  {
    name: 'edit a 5 MB file',
    prepare(world, agent) {
      if (!agent.read || !agent.edit) return
      const lines = times(100_000, (i) => `export const value${i} = `.padEnd(49, '1'))
      const text = `${lines.join('\n')}\n`
      const path = world.path('large.ts')
      return headless(world, agent, {
        reset: () => world.files({ 'large.ts': text }),
        steps: [agent.read(path, 20), agent.edit(path, 'value50000 =', 'renamed =')],
        done: () => world.read(path) === text.replace('value50000 =', 'renamed ='),
        figures: ({ steps: [, edit = Number.NaN] }) => ({ 'ms for the edit': edit }),
      })
    },
  },
  {
    name: 'one changing turn, 50,000 files',
    prepare(world, agent) {
      writeSourceTree(world, 50_000)
      // A background gc would run during the samples.
      world.sh('git config gc.auto 0 && git add -A && git commit -qm start')
      return headless(world, agent, {
        steps: [agent.shell('echo "// $((1))-ran" | tee -a src/package0/module0/file0.ts')],
        done: hasReceipts(1),
        figures: ({ toExit, steps: [call = Number.NaN] }) => ({ 'ms for the call': call, 'ms to exit': toExit }),
      })
    },
  },
]
