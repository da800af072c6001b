import { count } from '../../../base/text.ts'
import { VERSION } from '../../../base/version.ts'
import { reportEntry } from '../entries/notice.ts'
import { fromHome, shortNumber } from '../format.ts'
import { clean, columns, dotted } from '../layout.ts'
import { dim } from '../style.ts'
import type { Chat } from '../ui.ts'

export function run({ session, transcript }: Chat): void {
  const { setup, models, grants, sandbox } = session.runtime
  const { model, effort, mode, cwd, conversationId, title, transcriptPath, servers } = session.status()
  const { places, rules, hooks, skills, agents, plugins, extraDirs, trust } = setup
  const credentials = models.credentials(model)
  const connected = servers().filter(({ status }) => status === 'connected')
  const loaded = { rule: rules, hook: hooks, skill: skills, agent: agents, plugin: plugins }
  const facts = {
    Version: VERSION,
    Model: dotted(model.name, `${shortNumber(model.contextWindow)} window`, effort && `${effort} effort`),
    Key: credentials.ok ? credentials.source : credentials.help,
    Folders: [cwd, ...extraDirs, ...grants.directories].map((path) => fromHome(path, places.home)).join('\n'),
    Permissions: dotted(
      `${mode} mode`,
      `sandbox ${sandbox ? 'on' : 'off'}`,
      trust.state === 'trusted' && 'trusted project',
    ),
    Loaded: dotted(...Object.entries(loaded).map(([noun, list]) => count(list.length, noun))),
    MCP: `${connected.length} of ${count(servers().length, 'server')} connected`,
    Conversation: dotted(title, conversationId),
    Transcript: fromHome(transcriptPath, places.home),
  }
  const table = Object.entries(facts).map(([name, text]) => [dim(name), clean(text)])
  transcript.add(reportEntry((width) => columns(table, width)))
}
