const BUCKETS = 64;
const CROWDED = 4;

/** A string that has been a property key is interned, and is then compared and looked up by identity. */
export const interned = (text: string): string => Object.keys({ [text]: 0 })[0]!;

interface Entry<Value> {
  readonly name: string;
  readonly value: Value;
  /** The next in its bucket, and how many the bucket holds from this one on. */
  readonly other: Entry<Value> | undefined;
  readonly depth: number;
}

const bucketOf = (name: string): number =>
  name.length === 0 ? 0 : (5 * name.length + name.charCodeAt(name.length - 1)) & (BUCKETS - 1);

/** A table of short strings. Hashing the whole of one, as a `Map` would, takes half as long as a decision. */
export class Names<Value> {
  readonly #buckets = new Array<Entry<Value> | undefined>(BUCKETS).fill(undefined);

  get(name: string): Value | undefined {
    for (let entry = this.#buckets[bucketOf(name)]; entry !== undefined; entry = entry.other)
      if (entry.name === name) return entry.value;
    return undefined;
  }

  /** Whether adding `name` would make look-ups slow. */
  isCrowded(name: string): boolean {
    return this.#buckets[bucketOf(name)]?.depth === CROWDED;
  }

  /** Hides any earlier value. */
  set(name: string, value: Value): void {
    const other = this.#buckets[bucketOf(name)];
    this.#buckets[bucketOf(name)] = { name: interned(name), value, other, depth: 1 + (other?.depth ?? 0) };
  }
}
