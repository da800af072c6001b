// Commands that print the names of files, so that the command which is handed those names can be judged.
import { basename } from 'node:path'
import { effectsByName } from '../programs/effects.ts'
import { foundBy } from '../programs/find.ts'
import { hasFlag, parseOptions } from '../programs/options.ts'
import { type Arg, isFixed, list, searched } from '../step.ts'

/** One word that stands for all the names that the command could print. */
export function listedBy([program, ...args]: readonly Arg[]): Arg | undefined {
  if (program?.text === 'find') return foundBy(args, 'printed')
  if (!args.every(isFixed)) return undefined
  if (program?.text === 'git' && args[0]?.text === 'ls-files') return trackedFiles(args.slice(1))
  return program?.text === 'grep' || program?.text === 'rg' ? matchingFiles(program.text, args) : undefined
}

function trackedFiles(args: readonly Arg[]): Arg | undefined {
  const { flags, operands } = parseOptions(args, [])
  if (!flags.every(({ name }) => /^(-[zcm]|--cached|--modified)$/.test(name))) return undefined
  if (operands.some(({ text }) => /^[:/]|\.\./.test(text))) return undefined
  return searched({
    starts: ['.'],
    enters: () => true,
    keeps: (_, isFile) => isFile,
    tracked: operands.map(({ text }) => text),
  })
}

function matchingFiles(program: string, args: readonly Arg[]): Arg | undefined {
  const { kind, touches } = effectsByName(program, args, false)
  const options = parseOptions(args, list('-e -f -g -t -T'))
  const printsNames = hasFlag(options, ['-l', '--files-with-matches']) && !hasFlag(options, list('-c --count --label'))
  if (kind !== 'reads' || !printsNames || touches.length === 0 || touches.some(({ followsLinks }) => followsLinks))
    return undefined
  const starts = touches.map(({ arg }) => arg.text)
  const isStart = (name: string): boolean => starts.some((start) => basename(start) === name)
  const skips = touches[0]?.skips
  return searched({
    starts,
    enters: (folder) => isStart(basename(folder)) || !skips?.(basename(folder), true),
    keeps: (name, isFile) => isFile && (isStart(name) || !skips?.(name, false)),
  })
}
