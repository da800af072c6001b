// What managed settings, and the switches in other settings, let through.
import type { Settings } from './settings/schema.ts'
import type { Origin, Setup, Skill } from './types.ts'

type Customization = 'skills' | 'agents' | 'hooks' | 'mcp'

export function hookPolicyOf(settings: Settings, managed: Settings): Setup['hookPolicy'] {
  if (managed.disableAllHooks) return 'none'
  return managed.allowManagedHooksOnly || settings.disableAllHooks ? 'managed' : 'all'
}

/** Whether `strictPluginOnlyCustomization` lets an entry of this kind come from there. */
export function isPermitted(kind: Customization, { scope, plugin }: Origin, settings: Settings): boolean {
  const locked = settings.strictPluginOnlyCustomization
  return !(Array.isArray(locked) ? locked.includes(kind) : locked) || scope === 'managed' || plugin !== undefined
}

/** A plugin that managed settings turn on counts as managed. */
export function mayRunHooks(
  origin: Origin,
  setup: Pick<Setup, 'hookPolicy' | 'settings'>,
  managed: Settings = {},
): boolean {
  if (setup.hookPolicy === 'all') return isPermitted('hooks', origin, setup.settings)
  const isManaged = origin.scope === 'managed' || managed.enabledPlugins?.[origin.plugin?.id ?? ''] === true
  return setup.hookPolicy === 'managed' && isManaged
}

export function mayGrant({ scope }: Origin, settings: Settings): boolean {
  return scope === 'managed' || !settings.allowManagedPermissionRulesOnly
}

export function skillsUnderPolicy(
  skills: readonly Skill[],
  setup: Pick<Setup, 'hookPolicy' | 'settings'>,
  managed?: Settings,
): Skill[] {
  const { settings } = setup
  return skills.flatMap((skill) => {
    const override = skill.origin.plugin ? undefined : settings.skillOverrides?.[skill.name]
    if (override === 'off' || !isPermitted('skills', skill.origin, settings)) return []
    return {
      ...skill,
      description: override === 'name-only' ? '' : skill.description,
      modelInvocable: skill.modelInvocable && override !== 'user-invocable-only',
      allowedTools: mayGrant(skill.origin, settings) ? skill.allowedTools : [],
      hooks: mayRunHooks(skill.origin, setup, managed) ? skill.hooks : [],
    }
  })
}
