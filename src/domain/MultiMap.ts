/** Adds a value to the list kept under a key. */
export const add = <K, V>(map: Map<K, Array<V>>, key: K, value: V): void => {
  const values = map.get(key)
  if (values === undefined) map.set(key, [value])
  else values.push(value)
}

export const groupBy = <K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, Array<V>> => {
  const groups = new Map<K, Array<V>>()
  for (const value of values) add(groups, keyOf(value), value)
  return groups
}
