// What an agent learns along the way joins its history here, between steps.
import { renderInstructions } from '../../extensions/instructions/instructions.ts'
import type { InstructionFile } from '../../extensions/instructions/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Note } from '../conversation/history.ts'
import { modeOf } from '../gate/policy.ts'
import { fire } from '../hooks/fire.ts'

const PLANNING = `Plan mode is on: explore and think, but change nothing. Work out an approach that names the files to change and how to check the result, then present it with ExitPlanMode.`
const PLANNING_FOR_PARENT = 'Plan mode is on: explore and report, but change nothing.'
const PLANNING_OVER = 'Plan mode is off: you may make changes again.'

export function deliverNotes(agent: Agent): void {
  const { history, inbox, parent, offers } = agent
  inbox.addAll(offers.flatMap((offer) => offer.news() ?? []))
  for (const note of inbox.take()) history.addNote(note)
  if (modeOf(agent) === 'plan') history.addNote({ topic: 'mode', text: parent ? PLANNING_FOR_PARENT : PLANNING })
  else if (history.hasTopic('mode')) history.addNote({ topic: 'mode', text: PLANNING_OVER })
}

/** Queues the files that the model has not seen as they now are. */
export function addInstructions(agent: Agent, files: readonly InstructionFile[]): void {
  for (const file of files) {
    const note: Note = {
      topic: `instructions:${file.path}`,
      text: renderInstructions(file),
      trigger: file.triggerPath,
    }
    if (agent.history.knows(note)) continue
    agent.inbox.add(note)
    // Hooks have heard of the files at the start from the main agent.
    if (file.isMemory || (agent.parent && !file.triggerPath)) continue
    void fire(agent, 'InstructionsLoaded', {
      file_path: file.path,
      memory_type: file.memoryType,
      load_reason: file.loadReason,
      globs: file.globs,
      trigger_file_path: file.triggerPath,
      parent_file_path: file.parentPath,
    })
  }
}
