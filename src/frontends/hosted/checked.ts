import { UserError } from '../../base/errors.ts'
import { describeFaults, type Infer, type Schema, schemaFaults } from '../../base/schema.ts'

export const TEXT = { type: 'string' } as const
export const TEXTS = { type: 'array', items: TEXT } as const
export const FLAG = { type: 'boolean' } as const
export const OBJECT = { type: 'object' } as const

/** What a host sent, or an error that says what is wrong with it. */
export function checked<const S extends Schema & object>(schema: S, value: unknown, what: string): NoInfer<Infer<S>>
export function checked(schema: object, value: unknown, what: string): unknown {
  const faults = schemaFaults(schema, value ?? null)
  if (faults.length > 0) throw new UserError(`${what} is not valid: ${describeFaults(faults)}`)
  return value
}
