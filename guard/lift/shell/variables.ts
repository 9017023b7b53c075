import { COMPUTED } from '../holes.js';

type Values = Map<string, string[]>;

const NONE: Values = new Map();

/** A variable is read-only while this one is set, so that the mark follows branches and functions as values do. */
export const readOnlyMark = (name: string): string => `readonly\0${name}`;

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
    const old = this.#values.get(name);
    // The assignment fails if the mark holds, which it may do only in some branch.
    if (old && this.#values.has(readOnlyMark(name)) && old.join('\0') !== value?.join('\0'))
      value = [COMPUTED + old.join('') + (value?.join('') ?? '')];
    if (this.#shared) this.#values = this.#values === NONE ? new Map() : new Map(this.#values);
    this.#shared = false;
    if (value) this.#values.set(name, value);
    else this.#values.delete(name);
  }

  [Symbol.iterator](): Iterator<[name: string, value: string[]]> {
    return this.#values.entries();
  }
}
