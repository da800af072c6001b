// Large files and large repositories.
import { randomUUID } from 'node:crypto'
import { rgPath } from '@vscode/ripgrep'
import type { World } from '../../test/support/world.ts'
import { hasReceipts, times } from '../fixtures.ts'
import { borrowRepository } from '../repository.ts'
import { headlessOnly, inEveryInterface, type Task } from '../task.ts'
import type { Agent, Workload } from '../types.ts'

export const workloads: Workload[] = [
  ...inEveryInterface('search 100,000 files', (world, { search }) => {
    if (!search) return
    return {
      args: search.args,
      reset: warmTree(world),
      steps: [search.grep('needle \\d+'), search.glob('**/*.needle')],
      done: hasReceipts(2),
      figures: ({ steps: [grep = Number.NaN, glob = Number.NaN] }) => ({ 'ms for Grep': grep, 'ms for Glob': glob }),
    }
  }),
  headlessOnly('a match in each of 100,000 files', (world, { search }) => {
    if (!search) return
    return {
      args: search.args,
      reset: warmTree(world),
      steps: [search.grep('const value')],
      done: (request) => /const value\d+ = \d+/.test(request),
      figures: ({ steps: [grep = Number.NaN] }) => ({ 'ms for Grep': grep }),
    }
  }),
  ...inEveryInterface('edit a 5 MB file', (world, { read, edit }) => {
    if (!read || !edit) return
    const lines = times(100_000, (i) => `export const value${i} = `.padEnd(49, '1'))
    const body = `${lines.join('\n')}\n`
    let text = body
    const path = world.path('large.ts')
    return {
      reset() {
        // A store of checkpoints would skip content that it already has.
        text = `// ${randomUUID()}\n${body}`
        world.files({ 'large.ts': text })
      },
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

/** Or whoever goes first would pay for what the system has dropped from its file cache. */
function warmTree(world: World): () => void {
  const bringRepository = borrowRepository(world, 100_000)
  return () => {
    bringRepository()
    world.sh(`'${rgPath}' needle src`)
  }
}

function changingTurn(world: World, agent: Agent): Task {
  return {
    reset: borrowRepository(world, 50_000),
    steps: [
      agent.shell(
        'echo "// $((1))-ran" | tee -a src/package0/module0/file0.ts',
        'Append a marker comment to the first file',
      ),
    ],
    done: hasReceipts(1),
    figures: ({ whole, steps: [call = Number.NaN] }) => ({ 'ms for the call': call, ...whole }),
  }
}
