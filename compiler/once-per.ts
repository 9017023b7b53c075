/** As `derive`, which runs once for each object. The result lives as long as that object does. */
export function oncePer<Key extends object, Value>(derive: (key: Key) => Value): (key: Key) => Value {
  const results = new WeakMap<Key, Value>();
  return (key) => results.get(key) ?? results.set(key, derive(key)).get(key)!;
}
