// Large files and large repositories.
import { rgPath } from '@vscode/ripgrep'
import type { World } from '../../test/support/world.ts'
import { hasReceipts, times } from '../fixtures.ts'
import { borrowRepository } from '../repository.ts'
import { inEveryInterface, type Task } from '../task.ts'
import type { Agent, Workload } from '../types.ts'

export const workloads: Workload[] = [
  ...inEveryInterface('search 100,000 files', (world, { search }) => {
    if (!search) return
    const bringRepository = borrowRepository(world, 100_000)
    return {
      args: search.args,
      reset() {
        bringRepository()
        // Or whoever goes first would pay for what the system has dropped from its file cache.
        world.sh(`'${rgPath}' needle src`)
      },
      steps: [search.grep('needle \\d+'), search.glob('**/*.needle')],
      done: hasReceipts(2),
      figures: ({ steps: [grep = Number.NaN, glob = Number.NaN] }) => ({ 'ms for Grep': grep, 'ms for Glob': glob }),
    }
  }),
  ...inEveryInterface('edit a 5 MB file', (world, { read, edit }) => {
    if (!read || !edit) return
    const lines = times(100_000, (i) => `export const value${i} = `.padEnd(49, '1'))
    const text = `${lines.join('\n')}\n`
    const path = world.path('large.ts')
    return {
      reset: () => world.files({ 'large.ts': text }),
      steps: [read(path, 20), edit(path, 'value50000 =', 'renamed =')],
      done: () => world.read(path) === text.replace('value50000 =', 'renamed ='),
      figures: ({ steps: [, edit = Number.NaN] }) => ({ 'ms for the edit': edit }),
    }
  }),
  ...inEveryInterface('changing turn in 50,000 files, instant model', changingTurn),
  ...inEveryInterface('changing turn in 50,000 files, 1.5 s model', (world, agent) => ({
    ...changingTurn(world, agent),
    delays: { firstToken: 1000, streaming: 500 },
  })),
]

function changingTurn(world: World, agent: Agent): Task {
  return {
    reset: borrowRepository(world, 50_000),
    steps: [agent.shell('echo "// $((1))-ran" | tee -a src/package0/module0/file0.ts')],
    done: hasReceipts(1),
    figures: ({ whole, steps: [call = Number.NaN] }) => ({ 'ms for the call': call, ...whole }),
  }
}
