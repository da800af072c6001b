// Turns flags into the options of a session, and refuses values that cannot work.

import { readFileSync } from 'node:fs'
import { type Env, isOn, positiveInteger } from '../base/env.ts'
import { messageOf, UserError } from '../base/errors.ts'
import type { JsonObject } from '../base/schema.ts'
import { likelyMeant } from '../base/text.ts'
import type { SessionOptions } from '../engine/events.ts'
import { complain } from '../frontends/shared/diagnostics.ts'
import { joinedPrompt } from '../frontends/shared/joined-prompt.ts'
import { modeNamed } from '../frontends/shared/mode-names.ts'
import { isKnownTool, TOOL_NAMES } from '../setup/rules/tool-names.ts'
import type { SetupOptions } from '../setup/types.ts'
import type { Flags } from './flags.ts'

const SETTING_SOURCES = ['user', 'project', 'local'] as const

export async function sessionOptionsOf(
  flags: Flags,
  cwd = process.cwd(),
  env: Env = { ...process.env },
): Promise<SessionOptions> {
  checkFlags(flags, env)
  const mode = flags.permissionMode && modeNamed(flags.permissionMode, complain)
  const isSafe = flags.safeMode || isOn(env, 'CLAUDE_CODE_SAFE_MODE')
  const isBare = flags.bare || isOn(env, 'CLAUDE_CODE_SIMPLE')
  return {
    cwd,
    env,
    trust: flags.trust,
    bare: isBare || isSafe,
    settingSources: flags.settingSources?.map(settingSource),
    settings: flags.autocompact ? await withWindow(flags, cwd) : flags.settings,
    managedSettings: flags.managedSettings,
    allowedTools: flags.allowedTools,
    disallowedTools: flags.disallowedTools,
    addDirs: flags.addDir,
    mcpConfig: flags.mcpConfig,
    strictMcpConfig: flags.strictMcpConfig,
    agents: flags.agents,
    pluginDirs: flags.pluginDir,
    disableSkills: flags.disableSlashCommands,
    model: flags.model,
    fallbackModels: flags.fallbackModel,
    effort: flags.effort === 'ultracode' ? 'xhigh' : flags.effort,
    thinkingBudget: flags.thinking === 'disabled' ? 0 : flags.maxThinkingTokens,
    betas: flags.betas,
    permissionMode: flags.dangerouslySkipPermissions ? 'bypassPermissions' : mode,
    allowBypass: flags.allowDangerouslySkipPermissions,
    systemPrompt: promptText(flags.systemPromptFile, flags.systemPrompt),
    appendSystemPrompt: promptText(flags.appendSystemPromptFile, flags.appendSystemPrompt),
    appendSubagentPrompt: promptText(flags.appendSubagentSystemPromptFile, flags.appendSubagentSystemPrompt),
    tools: flags.tools?.filter(isToolName) ?? (isSafe && !isBare ? ['default'] : undefined),
    agent: flags.agent,
    maxTurns: flags.maxTurns,
    maxBudgetUsd: flags.maxBudgetUsd,
    outputSchema: flags.jsonSchema === undefined ? undefined : await outputSchema(flags.jsonSchema),
    resume: flags.continue ? true : flags.resume === true ? undefined : flags.resume,
    resumeAt: flags.resumeSessionAt,
    fork: flags.forkSession,
    conversationId: flags.sessionId,
    title: flags.name,
    persist: flags.sessionPersistence,
    worktree: flags.worktree,
    setupTrigger: flags.maintenance ? 'maintenance' : flags.init || flags.initOnly ? 'init' : undefined,
  }
}

function checkFlags(flags: Flags, env: Env): void {
  if (env.CLAUDE_CODE_MAX_TURNS && !positiveInteger(env, 'CLAUDE_CODE_MAX_TURNS'))
    throw new UserError('CLAUDE_CODE_MAX_TURNS must be a whole number, 1 or more.')
  if (flags.sessionId && (flags.resume || flags.continue) && !flags.forkSession)
    throw new UserError(
      '--session-id names a new conversation, so with --resume or --continue it needs --fork-session.',
    )
  if (flags.systemPromptSnapshot === 'off')
    complain('--system-prompt-snapshot off has no effect: a conversation keeps the system prompt that it began with.')
}

function settingSource(name: string): NonNullable<SetupOptions['settingSources']>[number] {
  const source = SETTING_SOURCES.find((each) => each === name)
  if (source) return source
  throw new UserError(`--setting-sources takes ${SETTING_SOURCES.join(', ')}, and "${name}" is none of them.`)
}

function isToolName(name: string): boolean {
  if (name === 'default' || isKnownTool(name)) return true
  const meant = likelyMeant(name, TOOL_NAMES)
  complain(`--tools: there is no tool named ${name}.${meant ? ` Did you mean ${meant}?` : ''}`)
  return false
}

async function withWindow({ settings, autocompact }: Flags, cwd: string): Promise<SessionOptions['settings']> {
  return (await import('../frontends/shared/overlay.ts')).overlaid(settings, { autoCompactWindow: autocompact }, cwd)
}

function promptText(file: string | undefined, text: string | undefined): string | undefined {
  if (file === undefined) return text && joinedPrompt([text])
  try {
    return joinedPrompt([new TextDecoder().decode(readFileSync(file)), text])
  } catch (error) {
    throw new UserError(`The system prompt cannot be read: ${messageOf(error)}`)
  }
}

async function outputSchema(text: string): Promise<JsonObject> {
  const { parseOutputSchema } = await import('../engine/tools/output-schema.ts')
  return parseOutputSchema(text)
}
