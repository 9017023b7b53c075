const BUCKETS = 64;
const CROWDED = 4;

/** A string that has been a property key is interned, and is then compared and looked up by identity. */
export const interned = (text: string): string => Object.keys({ [text]: 0 })[0]!;

interface Entry {
  readonly key: string;
  readonly held: number;
  /** The next in its bucket, and how many the bucket holds from this one on. */
  readonly other: Entry | undefined;
  readonly depth: number;
}

const bucketOf = (name: string): number =>
  name.length === 0 ? 0 : (5 * name.length + name.charCodeAt(name.length - 1)) & (BUCKETS - 1);

/** Numbers, by short strings. Hashing the whole of one, as a `Map` would, takes a third as long as a decision. */
export class Names {
  readonly #buckets = new Array<Entry | undefined>(BUCKETS).fill(undefined);

  /** -1 if it has none. */
  numberOf(name: string): number {
    for (let entry = this.#buckets[bucketOf(name)]; entry !== undefined; entry = entry.other)
      if (entry.key === name) return entry.held;
    return -1;
  }

  /** Whether adding `name` would make look-ups slow. */
  isCrowded(name: string): boolean {
    return this.#buckets[bucketOf(name)]?.depth === CROWDED;
  }

  /** It hides any earlier number of that name. */
  remember(name: string, held: number): void {
    const bucket = bucketOf(name);
    const other = this.#buckets[bucket];
    this.#buckets[bucket] = { key: interned(name), held, other, depth: 1 + (other?.depth ?? 0) };
  }

  forget(): void {
    this.#buckets.fill(undefined);
  }
}
