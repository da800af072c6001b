import type { World } from '../support/index.ts'

export type Finding = { severity: string; file: string; line: number; message: string; fix?: string; fixable: boolean }

export async function doctor(world: World, ...flags: string[]) {
  const { code, stdout, stderr } = await world.exec(['doctor', '--json', ...flags])
  if (stderr) throw new Error(stderr)
  const report = JSON.parse(stdout)
  const lines = report.findings.map(
    ({ file, line, severity, message, fix = '' }: Finding) =>
      `${file.replace(`${world.dir}/`, '')}:${line}: ${severity}: ${message} ${fix}`,
  )
  return { code, ...report, lines: lines as string[] }
}
