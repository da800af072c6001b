import { diagnose } from '../../inspect/doctor/diagnose.ts'
import { renderDiagnosis } from '../../inspect/doctor/render.ts'
import type { Chat } from '../ui.ts'

export async function run({ session }: Chat): Promise<string> {
  return renderDiagnosis(await diagnose(session.runtime.setup)).trimEnd()
}
