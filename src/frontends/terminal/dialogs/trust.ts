// Asks before a project's own config may run code or grant access.
import type { McpServer, Places, Trust } from '../../../setup/types.ts'
import { fromHome, shortLocation } from '../format.ts'
import { hang, paragraph, revealed, wrap } from '../layout.ts'
import { accent, dim } from '../style.ts'
import type { Dialogs } from './dialogs.ts'
import { confirm } from './menu.ts'

export function askTrust(dialogs: Dialogs, { state, items }: Trust, places: Places): Promise<boolean> {
  const isChanged = state === 'changed'
  const folder = fromHome(places.projectRoot, places.home)
  const lead = isChanged
    ? `These are new or have changed since you trusted ${folder}:`
    : `${folder} has config that runs code on this machine or grants access:`
  const itemRows = (width: number): string[] =>
    items
      .filter(({ isNew }) => isNew || !isChanged)
      .flatMap((item) => {
        const where = item.summary.startsWith('file ') ? '' : `  ${dim(shortLocation(item, places))}`
        return hang('- ', wrap(accent(revealed(item.summary)) + where, width - 2))
      })
  const title = isChanged ? 'Trust these changes?' : 'Trust this project?'
  const body = (width: number): string[] => [...paragraph(lead, width), '', ...itemRows(width)]
  return confirm(dialogs, { title, body }, 'Yes, trust it', 'No')
}

export function askAboutServer(
  dialogs: Dialogs,
  { name, display, origin }: McpServer,
  places: Places,
): Promise<boolean> {
  const body = (width: number): string[] => [
    ...paragraph(revealed(display), width, accent),
    ...paragraph(`From ${shortLocation(origin, places)}. Your answer is remembered.`, width, dim),
  ]
  return confirm(dialogs, { title: `Use this project's MCP server "${name}"?`, body })
}
