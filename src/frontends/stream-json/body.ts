import { textBlock } from '../../models/blocks.ts'
import type { SDKMessage } from '../sdk/types/messages.ts'

type WithoutIds<Message> = Message extends unknown ? Omit<Message, 'uuid' | 'session_id'> & { uuid?: string } : never

/** A message before `MessageStream` has given it its ids and its time. */
export type Body = WithoutIds<SDKMessage>

export function system<const Subtype, const Fields>(
  subtype: Subtype,
  fields: Fields,
): { type: 'system'; subtype: Subtype } & Fields {
  return { type: 'system', subtype, ...fields }
}

export function userText(text: string, parent_tool_use_id: string | null): Body {
  return { type: 'user', message: { role: 'user', content: [textBlock(text)] }, parent_tool_use_id }
}
