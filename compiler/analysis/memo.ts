/** The value for `key`, made the first time that it is asked for. */
export function memo<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = known.get(key) as Value;
  if (value === undefined && !known.has(key)) {
    value = make();
    known.set(key, value);
  }
  return value;
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Item[][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) memo(groups, keyOf(item), () => []).push(item);
  return [...groups.values()];
}
