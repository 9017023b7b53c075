/** A lookup for a table whose keys may list several names, separated by spaces. */
export function byName<Value>(...tables: Record<string, Value>[]): Map<string, Value> {
  const index = new Map<string, Value>();
  for (const table of tables) {
    for (const names in table) for (const name of names.split(' ')) index.set(name, table[names]!);
  }
  return index;
}

export const setOf = (names: string): Set<string> => new Set(names.split(' '));
