// Opens a stored conversation: in place when it is ours and free, and otherwise as a copy.
import { resolve } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { isInside } from '../../base/paths.ts'
import { agentNamed } from '../../extensions/agents/available.ts'
import type { Places } from '../../setup/types.ts'
import { isConversationId, isOpen } from '../../store/conversations.ts'
import { findConversation, listConversations, type StoredConversation } from '../../store/transcript-finder.ts'
import { type Runtime, warn } from '../session/runtime.ts'
import { type Beginning, beginConversation, installMain } from './begin.ts'
import { Conversation } from './conversation.ts'
import { History } from './history.ts'
import { recall } from './recall.ts'
import { restore } from './restore.ts'

export async function resumeConversation(runtime: Runtime, key: string | true, beginning: Beginning): Promise<void> {
  const { places } = runtime.setup
  const stored = key === true ? storedConversations(places)[0] : locate(places, key)
  if (!stored) {
    warn(runtime, `There is no conversation to continue in ${places.launchDir}, so this is a new one.`)
    return beginConversation(runtime, { ...beginning, resume: undefined })
  }
  const restored = restore(stored.path, beginning.resumeAt)
  keepAgent(runtime, restored.agent)
  const isOurs = isInside(places.reinsDir, stored.path)
  const isBusy = isOurs && isOpen(stored.path)
  const isFork = beginning.fork || isBusy || (!isOurs && !mayKeepId(places, stored))
  if (isBusy && !beginning.fork)
    warn(runtime, `The conversation ${stored.id} is open elsewhere, so this is a fork of it.`)

  const isInPlace = isOurs && !isFork
  const identity = isInPlace ? stored : { id: isFork ? beginning.conversationId : stored.id }
  const conversation = new Conversation(runtime, {
    ...identity,
    costUsd: restored.costUsd,
    source: isFork ? 'fork' : 'resume',
  })
  const history = new History(conversation.mainTranscript(isInPlace ? restored.leaf : undefined))
  if (isInPlace) {
    history.adopt(restored.prefix, restored.items)
  } else {
    if (restored.prefix) history.setPrefix(restored.prefix)
    for (const item of restored.items) history.add(item)
  }
  history.deferred = restored.deferred

  // The stored model is a default: what the user names for this run beats it.
  const storedModel = runtime.options.model || runtime.setup.env.ANTHROPIC_MODEL ? undefined : restored.model
  const model = storedModel
    ? await runtime.models.resolve(storedModel, beginning.model).catch(() => undefined)
    : undefined
  installMain(runtime, conversation, history, model ?? beginning.model)
  recall(runtime.main, restored)
}

export function storedConversations({ reinsDir, claudeDir, launchDir }: Places): StoredConversation[] {
  return listConversations([reinsDir, claudeDir], launchDir)
}

function locate({ reinsDir, claudeDir, launchDir }: Places, key: string): StoredConversation {
  const found = findConversation(
    [reinsDir, claudeDir],
    launchDir,
    key.endsWith('.jsonl') ? resolve(launchDir, key) : key,
  )
  if (found) return found
  throw new UserError(`No conversation found with session ID: ${key}`)
}

/** An agent's limits hold for as long as its conversation, unless the user names another. */
function keepAgent(runtime: Runtime, name: string | undefined): void {
  if (!name || runtime.options.agent) return
  try {
    runtime.options.agent = agentNamed(runtime.setup, name).name
  } catch {
    warn(runtime, `This conversation ran as the agent "${name}", which no longer exists. It goes on without it.`)
  }
}

function mayKeepId({ reinsDir, launchDir }: Places, { id }: StoredConversation): boolean {
  return isConversationId(id) && !findConversation([reinsDir], launchDir, id)
}
