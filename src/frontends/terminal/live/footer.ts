import { visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'
import type { SessionStatus } from '../../../engine/session/status.ts'
import type { PermissionMode } from '../../../setup/types.ts'
import { dotted, oneLine, spread } from '../layout.ts'
import { cyan, dim, magenta, red, yellow } from '../style.ts'

const MODES: Record<PermissionMode, string> = {
  default: '',
  acceptEdits: magenta('accept edits'),
  plan: cyan('plan mode'),
  dontAsk: yellow("don't ask"),
  bypassPermissions: red('bypass permissions'),
}
const NEARLY_FULL_PERCENT = 80

/** `hint` says what the next key would do. A status line of the user's own takes the place of the figures. */
export function footerRow(
  status: SessionStatus,
  hint: string | undefined,
  showsFigures: boolean,
  width: number,
): string {
  const mode = MODES[status.mode]
  const left = `  ${[mode, dim(hint ?? (mode ? 'shift+tab to change' : '? for shortcuts'))].filter(Boolean).join('  ')}`
  const right = showsFigures ? figures(status) : ''
  // The mode and the next key matter more than the figures, and those more than the standing hint.
  const fitting = [[left, right], hint ? [left, ''] : [`  ${mode}`, right]].find(
    (sides) => visibleWidth(sides.join('   ')) < width,
  )
  const [start = left, end = ''] = fitting ?? []
  return spread(start, end, width - 1)
}

function figures({ model, effort, contextTokens, costUsd, isCostKnown }: SessionStatus): string {
  const percent = Math.round((100 * contextTokens) / model.contextWindow)
  const cost = costUsd > 0 && `$${costUsd.toFixed(2)}${isCostKnown ? '' : '+'}`
  const text = dotted(oneLine(model.name), effort, contextTokens > 0 && `${percent}% context`, cost)
  return percent >= NEARLY_FULL_PERCENT ? yellow(text) : dim(text)
}
