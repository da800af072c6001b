// The caller's options as a hosted session takes them: some as a session's options, the rest as in `initialize`.

import { resolve } from 'node:path'
import type { SessionOptions } from '../../engine/events.ts'
import type { Declaration } from '../hosted/declaration.ts'
import { modeNamed } from '../shared/mode-names.ts'
import type { Options } from './types/options.ts'

export function sessionOptionsOf(options: Options): SessionOptions {
  const { systemPrompt = '', tools, allowedTools = [], allowTools = [], skills, permissionMode } = options
  const skillRules = skills === 'all' ? ['Skill'] : (skills ?? []).map((name) => `Skill(${name})`)
  return {
    cwd: resolve(options.cwd ?? '.'),
    env: { ...(options.env ?? process.env) },
    trust: options.trust,
    bare: options.extraArgs?.bare !== undefined,
    settingSources: options.settingSources,
    settings: options.settings,
    allowedTools: [...allowedTools, ...allowTools, ...skillRules],
    strictMcpConfig: options.strictMcpConfig,
    model: options.model,
    fallbackModels: options.fallbackModel?.match(/[^\s,]+/g) ?? undefined,
    effort: options.effort,
    thinkingBudget: thinkingBudgetOf(options),
    betas: options.betas,
    permissionMode: permissionMode && modeNamed(permissionMode, (text) => options.stderr?.(`${text}\n`)),
    allowBypass: options.allowDangerouslySkipPermissions,
    ...(typeof systemPrompt === 'string' ? { systemPrompt } : { appendSystemPrompt: systemPrompt.append }),
    tools: Array.isArray(tools) ? tools : undefined,
    agent: options.agent,
    maxTurns: options.maxTurns,
    maxBudgetUsd: options.maxBudgetUsd,
    resume: options.resume ?? (options.continue || undefined),
    resumeAt: options.resumeSessionAt,
    fork: options.forkSession,
    conversationId: options.sessionId,
    persist: options.persistSession,
  }
}

export function declarationOf(options: Options): Declaration {
  const { agents, plugins, title, managedSettings, disallowedTools, additionalDirectories, skills, sandbox } = options
  return {
    ...{ agents, plugins, title, managedSettings, disallowedTools, additionalDirectories },
    skills: skills === 'all' ? undefined : skills,
    // A program that asks for a sandbox must not run without one.
    settings: sandbox && { sandbox: { failIfUnavailable: true, ...sandbox } },
    jsonSchema: options.outputFormat?.schema,
    forwardSubagentText: options.forwardSubagentText,
  }
}

function thinkingBudgetOf({ thinking, maxThinkingTokens }: Options): number | undefined {
  if (!thinking) return maxThinkingTokens
  return thinking.type === 'disabled' ? 0 : thinking.type === 'enabled' ? thinking.budgetTokens : undefined
}
