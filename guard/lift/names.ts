// The keys of these tables may list several names, separated by spaces.

const SEARCHES_BEFORE_INDEX = 16;

export function byName<Value>(...tables: Record<string, Value>[]): Map<string, Value> {
  const index = new Map<string, Value>();
  for (const table of tables) {
    for (const names in table) for (const name of names.split(' ')) index.set(name, table[names]!);
  }
  return index;
}

/**
 * The same lookup, for tables of which a short process needs a name or two. Their keys are searched
 * until that has cost as much as an index would, and a table is made only when a search reaches it.
 * No name may be in two of the tables.
 */
export function lazilyByName<Value>(
  ...makers: (() => Record<string, Value>)[]
): (name: string) => Value | undefined {
  const tables: Record<string, Value>[] = [];
  const tableAt = (at: number) => {
    tables[at] ??= makers[at]!();
    return tables[at];
  };
  let searches = 0;
  let index: Map<string, Value> | undefined;
  return (name) => {
    if (!index && searches++ < SEARCHES_BEFORE_INDEX) {
      for (let at = 0; at < makers.length; at++) {
        const table = tableAt(at);
        const key = Object.keys(table).findLast(
          (names) => names.includes(name) && names.split(' ').includes(name),
        );
        if (key !== undefined) return table[key];
      }
      return undefined;
    }
    index ??= byName(...makers.map((_, at) => tableAt(at)));
    return index.get(name);
  };
}

export const setOf = (names: string): Set<string> => new Set(names.split(' '));
