import { unlessAborted } from '../../../base/async.ts'
import { count } from '../../../base/text.ts'
import { syncServers } from '../../../engine/session/servers.ts'
import type { McpHub, McpStatus } from '../../../extensions/mcp/types.ts'
import type { Places } from '../../../setup/types.ts'
import { type Choice, choose } from '../dialogs/menu.ts'
import { whileWorking } from '../dialogs/working.ts'
import { shortLocation, shortNumber } from '../format.ts'
import { columns, dotted, oneLine, paragraph, shorten } from '../layout.ts'
import { dim, red } from '../style.ts'
import type { Chat } from '../ui.ts'

type Action = (signal: AbortSignal, report: (text: string) => void) => Promise<unknown>

/** After this, a slow server is listed as pending. */
const PATIENCE_MS = 5000

export async function run(chat: Chat): Promise<string | undefined> {
  const { dialogs, session } = chat
  const { servers: hub, setup } = session.runtime
  if (!hub?.statuses().length) return 'There are no MCP servers. `reins mcp add` adds one.'
  for (let selected = 0; ; ) {
    await whileWorking(dialogs, 'Connecting…', (signal) =>
      unlessAborted(hub.ready(AbortSignal.timeout(PATIENCE_MS)), signal),
    )
    const statuses = hub.statuses()
    const choices = statuses.map((value) => ({ label: value.name, detail: summaryOf(value), value }))
    const server = await choose(dialogs, {
      title: 'MCP servers',
      choices,
      selected,
      isSearchable: true,
      escape: 'close',
    })
    if (!server) return undefined
    selected = statuses.indexOf(server)
    const action = await choose(dialogs, {
      title: dotted(server.name, summaryOf(server)),
      body: (width) => detailRows(server, setup.places, width),
      choices: actionsFor(chat, hub, server),
      escape: 'back',
    })
    if (action) await whileWorking(dialogs, server.name, action)
  }
}

function summaryOf({ status, tools, tokens }: McpStatus): string {
  const state = status === 'needs-auth' ? 'needs a log-in' : status
  return dotted(state, tools.length > 0 && `${count(tools.length, 'tool')} · ${shortNumber(tokens)} tokens`)
}

function detailRows({ display, origin, error, tools }: McpStatus, places: Places, width: number): string[] {
  const table = tools.map(({ name, description }) => [oneLine(name), dim(shorten(oneLine(description), width / 2))])
  return [
    ...paragraph(`${display}\n${shortLocation(origin, places)}`, width, dim),
    ...(error ? paragraph(error, width, red) : []),
    ...(tools.length > 0 ? ['', ...columns(table, width)] : []),
  ]
}

function actionsFor(
  { session: { runtime }, screen }: Chat,
  hub: McpHub,
  { name, status }: McpStatus,
): Choice<Action>[] {
  const switchTo =
    (state: 'enabled' | 'disabled'): Action =>
    () => {
      runtime.serverStates.set(name, state)
      return syncServers(runtime, runtime.setup)
    }
  if (status === 'disabled') return [{ label: 'Switch on for this session', value: switchTo('enabled') }]
  const type = runtime.setup.mcpServers.find((server) => server.name === name)?.transport.type
  const login: Choice<Action> = {
    label: 'Log in',
    value: (signal, report) => {
      report('Open the address above to log in.')
      return hub.login(name, (url) => screen.printUnbroken(url), signal)
    },
  }
  const reconnect: Choice<Action> = {
    label: 'Reconnect',
    value: (signal) => unlessAborted(hub.reconnect(name), signal),
  }
  const connecting =
    status === 'needs-auth' ? [login, reconnect] : type === 'http' || type === 'sse' ? [reconnect, login] : [reconnect]
  return [...connecting, { label: 'Switch off for this session', value: switchTo('disabled') }]
}
