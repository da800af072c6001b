// An MCP server asks the user for input, or to visit an address.
import { describeFaults, isObject, type JsonObject, schemaFaults } from '../../../base/schema.ts'
import type { Elicitation, ElicitationAnswer } from '../../../extensions/mcp/types.ts'
import { paragraph, revealed } from '../layout.ts'
import { accent, red } from '../style.ts'
import type { Ui } from '../ui.ts'
import type { Dialogs } from './dialogs.ts'
import type { Framed } from './frame.ts'
import { type Choice, choose } from './menu.ts'
import { chooseSeveral } from './question.ts'
import { askText } from './text-field.ts'

/** Absent when the user backs out. Without `value` for an optional field that is left empty. */
type Filled = { value?: unknown } | undefined

export async function elicit(
  { dialogs, screen }: Ui,
  request: Elicitation,
  signal: AbortSignal,
): Promise<ElicitationAnswer> {
  const { server, message, url, requestedSchema = {} } = request
  const fields = Object.entries(isObject(requestedSchema.properties) ? requestedSchema.properties : {})
  const action = await choose<'accept' | 'decline'>(dialogs, {
    title: `The MCP server ${server} asks`,
    body: (width) => [...paragraph(message, width), ...(url ? ['', ...paragraph(revealed(url), width, accent)] : [])],
    choices: [
      { label: url ? 'I will open this address' : fields.length > 0 ? 'Answer' : 'Accept', value: 'accept' },
      { label: 'Decline', value: 'decline' },
    ],
    signal,
  })
  if (action === 'accept' && url) screen.printUnbroken(revealed(url))
  if (action !== 'accept' || url) return { action: action ?? 'cancel' }
  const content: JsonObject = {}
  for (const [name, schema] of fields) {
    if (!isObject(schema)) continue
    const isRequired = [requestedSchema.required].flat().includes(name)
    const title = `${server}: ${schema.title ?? name}${isRequired ? '' : ' (optional)'}`
    const body = (width: number): string[] => (schema.description ? paragraph(String(schema.description), width) : [])
    const filled = await fill(dialogs, { title, body, signal }, schema, isRequired)
    if (!filled) return { action: 'cancel' }
    if (filled.value !== undefined) content[name] = filled.value
  }
  return { action, content }
}

async function fill(dialogs: Dialogs, framed: Framed, schema: JsonObject, isRequired: boolean): Promise<Filled> {
  if (isObject(schema.items)) {
    const value = await chooseSeveral(dialogs, framed, optionsOf(schema.items) as Choice<string>[])
    return value && { value }
  }
  const options = optionsOf(schema)
  if (options.length === 0) return fillByTyping(dialogs, framed, schema, isRequired)
  const choices = [...options, ...(isRequired ? [] : [{ label: 'Skip', value: undefined }])]
  return choose(dialogs, {
    ...framed,
    choices: choices.map(({ label, value }) => ({ label, value: { value } })),
    selected: choices.findIndex(({ value }) => value === schema.default),
    isSearchable: choices.length > 9,
  })
}

async function fillByTyping(
  dialogs: Dialogs,
  framed: Framed,
  schema: JsonObject,
  isRequired: boolean,
): Promise<Filled> {
  let fault = ''
  const body = (width: number): string[] => [
    ...(framed.body?.(width) ?? []),
    ...(fault ? paragraph(fault, width, red) : []),
  ]
  for (;;) {
    const text = await askText(dialogs, { ...framed, body, placeholder: String(schema.default ?? '') })
    if (text === undefined) return undefined
    const isNumber = schema.type !== 'string' && Number.isFinite(Number(text))
    const value = text === '' ? schema.default : isNumber ? Number(text) : text
    if (value === undefined) fault = isRequired ? 'This needs an answer.' : ''
    else fault = describeFaults(schemaFaults(schema, value))
    if (!fault) return { value }
  }
}

function optionsOf(schema: JsonObject): Choice<unknown>[] {
  if (schema.type === 'boolean') return [true, false].map((value) => ({ label: value ? 'Yes' : 'No', value }))
  const names = Array.isArray(schema.enumNames) ? schema.enumNames : []
  if (Array.isArray(schema.enum))
    return schema.enum.map((value, index) => ({ label: String(names[index] ?? value), value }))
  const titled = [schema.oneOf ?? schema.anyOf].flat().filter(isObject)
  return titled.map((each) => ({ label: String(each.title ?? each.const), value: each.const }))
}
