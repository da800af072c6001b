// Stored conversations: Reins's own, and Claude Code's, which it can resume.
import { findPlaces } from '../../setup/places.ts'
import type { Places } from '../../setup/types.ts'
import { isConversationId } from '../../store/conversations.ts'
import {
  findConversation,
  listConversations,
  previewOf,
  type StoredConversation,
} from '../../store/transcript-finder.ts'
import { chainTo, readEntries } from '../../store/transcript-reader.ts'
import type { SDKSessionInfo, SessionLookup, SessionMessage } from './types/query.ts'

/** Those of one project, newest first. */
export async function listSessions(lookup: SessionLookup = {}): Promise<SDKSessionInfo[]> {
  const { reinsDir, claudeDir, launchDir } = placesOf(lookup)
  return page(listConversations([reinsDir, claudeDir], launchDir), lookup).map(infoOf)
}

export async function getSessionInfo(id: string, lookup: SessionLookup = {}): Promise<SDKSessionInfo | undefined> {
  const stored = find(id, lookup)
  return stored && infoOf(stored)
}

/** Prompts, answers and tool results, oldest first. */
export async function getSessionMessages(id: string, lookup: SessionLookup = {}): Promise<SessionMessage[]> {
  const stored = find(id, lookup)
  if (!stored) return []
  const messages = chainTo(readEntries(stored.path)).flatMap(({ type, uuid, message, isMeta }): SessionMessage[] =>
    (type === 'user' || type === 'assistant') && !isMeta
      ? [{ type, uuid, session_id: stored.id, message, parent_tool_use_id: null }]
      : [],
  )
  return page(messages, lookup)
}

function placesOf({ dir = '.', env = process.env }: SessionLookup): Places {
  return findPlaces(dir, env)
}

function find(id: string, lookup: SessionLookup): StoredConversation | undefined {
  const { reinsDir, claudeDir, launchDir } = placesOf(lookup)
  return isConversationId(id) ? findConversation([reinsDir, claudeDir], launchDir, id) : undefined
}

function infoOf(stored: StoredConversation): SDKSessionInfo {
  const { title, firstPrompt } = previewOf(stored)
  const { id, modifiedAt, bytes } = stored
  const summary = title ?? firstPrompt ?? ''
  return { sessionId: id, summary, lastModified: modifiedAt, fileSize: bytes, customTitle: title, firstPrompt }
}

function page<Item>(items: Item[], { offset = 0, limit = items.length }: SessionLookup): Item[] {
  return items.slice(offset, offset + limit)
}
