import { REGISTERS_PER_FILE } from '../../vm/limits.js';

/** Registers from here up belong to variables. */
export const FIRST_VARIABLE = 128;

interface Held<Note> {
  readonly key: string;
  readonly register: number;
  readonly scope: number;
  readonly note: Note;
}

/** The registers of one file, and the results that they hold on every path to the current instruction. */
export class Registers<Note = undefined> {
  /** In the order of last use. */
  private readonly held = new Map<string, Held<Note>>();
  /** In the order of claiming, so those of the innermost branch are last. Some may have been given up since. */
  private readonly claimed: Held<Note>[] = [];
  private readonly taken = new Uint8Array(FIRST_VARIABLE);
  private readonly variables = new Map<string, number>();

  find(key: string): Held<Note> | undefined {
    const entry = this.held.get(key);
    if (entry && this.held.delete(key)) this.held.set(key, entry);
    return entry;
  }

  /** A register for a new result. When none is free, the result unused for longest is given up. */
  claim(key: string, scope: number, note: Note): number {
    this.release(this.held.get(key));
    if (this.held.size === FIRST_VARIABLE) this.release(this.held.values().next().value);
    const entry = { key, register: this.taken.indexOf(0), scope, note };
    this.taken[entry.register] = 1;
    this.held.set(key, entry);
    this.claimed.push(entry);
    return entry.register;
  }

  /** Forgets what was computed in a branch that has now ended. */
  leave(scope: number): void {
    while (this.claimed.at(-1)?.scope === scope) this.release(this.claimed.pop());
  }

  private release(entry: Held<Note> | undefined): void {
    if (!entry || this.held.get(entry.key) !== entry) return;
    this.held.delete(entry.key);
    this.taken[entry.register] = 0;
  }

  variable(name: string): number {
    const register = this.variables.get(name) ?? FIRST_VARIABLE + this.variables.size;
    if (register >= REGISTERS_PER_FILE)
      throw new Error('the policy needs more variables than there are registers');
    this.variables.set(name, register);
    return register;
  }
}
