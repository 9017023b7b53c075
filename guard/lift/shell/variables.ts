type Values = Map<string, string[]>;

const NONE: Values = new Map();

/**
 * A shell's variables. Each is a list, so that arrays and `$@` need no case of their own.
 * Every stage of a pipeline and every branch takes a copy and few change it, so copies share one map until they do.
 */
export class Variables {
  #values = NONE;
  #shared = true;

  copy(): Variables {
    const copy = new Variables();
    copy.#values = this.#values;
    this.#shared = true;
    return copy;
  }

  /** Whether neither has changed since one was copied from the other. */
  isCopyOf(other: Variables): boolean {
    return this.#values === other.#values;
  }

  get size(): number {
    return this.#values.size;
  }

  get(name: string): string[] | undefined {
    return this.#values.get(name);
  }

  /** Without a value, the variable is again whatever the shell inherited. */
  set(name: string, value: string[] | undefined): void {
    if (this.#shared) this.#values = this.#values === NONE ? new Map() : new Map(this.#values);
    this.#shared = false;
    if (value) this.#values.set(name, value);
    else this.#values.delete(name);
  }

  [Symbol.iterator](): Iterator<[name: string, value: string[]]> {
    return this.#values.entries();
  }
}
