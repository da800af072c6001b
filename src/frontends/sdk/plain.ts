/** A copy as JSON would carry it. Neither side can then change what the other holds. */
export function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value) ?? 'null')
}
