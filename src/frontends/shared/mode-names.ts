import { PERMISSION_MODES, type PermissionMode } from '../../setup/types.ts'

/** Claude Code also takes `manual`, which means `default`, and `auto`, which runs as `default` here. */
export const MODE_NAMES = [...PERMISSION_MODES, 'manual', 'auto'] as const
export type ModeName = (typeof MODE_NAMES)[number]

export function modeNamed(name: ModeName, warn: (text: string) => void): PermissionMode {
  if (name === 'auto') warn('Reins has no auto mode, so it runs as default.')
  return name === 'auto' || name === 'manual' ? 'default' : name
}
