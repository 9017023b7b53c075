import type { Function as FunctionNode } from 'unbash';
import { describe } from '../commands/index.js';
import { nameOf } from '../files/disk.js';
import { AMBIENT, COMPUTED, environmentHole, FILLER, SECRET } from '../holes.js';
import type { Launch, Lifting } from '../lifting.js';
import { setOf } from '../names.js';
import { readOnlyMark, Variables } from './variables.js';

const HARMLESS = setOf('$ ? ! # - RANDOM BASHPID UID EUID SECONDS LINENO HOSTNAME OSTYPE PIPESTATUS');
const SET_BY_SHELL = setOf('_ BASH_REMATCH BASH_COMMAND BASH_EXECUTION_STRING');
const MAX_FOLDERS = 8;
const NO_FUNCTIONS: Scope['functions'] = new Map();
export const USUAL_SEPARATORS = ' \t\n';

const same = (a: string[] | undefined, b: string[] | undefined): boolean =>
  a === b || a?.join('\0') === b?.join('\0');

/** The state of one shell process. */
export class Scope {
  /** Where a failed `cd` would have left it. These join `folders` once `&&` no longer rules them out. */
  stranded: string[] = [];
  functions: ReadonlyMap<string, FunctionNode> = NO_FUNCTIONS;
  dotGlob = false;
  stopsOnError = false;
  /** The variables that the running function has made its own. */
  locals?: string[];
  /** The places passed so far at which it may have left a loop, a function or the script. */
  readonly exits: (Pick<Scope, 'folders' | 'variables'> & { by: string })[] = [];

  private constructor(
    readonly lifting: Lifting,
    /** Every folder that the shell may be in: a `cd` can fail, or sit in a branch that is not taken. */
    public folders: string[],
    public variables: Variables,
  ) {}

  static start(lifting: Lifting, { cwd, argv, variables: inherited, file }: Launch): Scope {
    const variables = inherited?.copy() ?? new Variables();
    // A new process inherits values, but may change them.
    for (const [name] of inherited ?? [])
      if (name.startsWith(readOnlyMark(''))) variables.set(name, undefined);
    if (argv) {
      variables.set('0', [argv[0]!]);
      variables.set('@', argv.slice(1));
    }
    if (file) variables.set('BASH_SOURCE', [file]);
    return new Scope(lifting, [cwd], variables);
  }

  /** A subshell. */
  fork(): Scope {
    const child = new Scope(this.lifting, this.folders, this.variables.copy());
    child.functions = this.functions;
    child.dotGlob = this.dotGlob;
    child.stopsOnError = this.stopsOnError;
    return child;
  }

  get cwd(): string {
    return this.folders.length === 1 ? this.folders[0]! : COMPUTED;
  }

  get(name: string): string[] {
    const set = this.variables.get(name === '*' ? '@' : name);
    if (set) return set;
    const positional = name.charAt(0) >= '1' && name.charAt(0) <= '9' && this.variables.get('@');
    if (positional && positional[0] !== AMBIENT) return positional.slice(Number(name) - 1, Number(name));
    const { home } = this.lifting.disk;
    if (name === 'HOME') return [home];
    if (name === 'PWD') return [this.cwd];
    if (name === 'USER' || name === 'LOGNAME') return [nameOf(home)];
    if (name === 'SHELL') return ['/bin/sh'];
    if (name === 'TMPDIR') return ['/tmp'];
    if (name === 'IFS') return [USUAL_SEPARATORS];
    // The shell sets these from what the call itself did.
    if (SET_BY_SHELL.has(name)) return [COMPUTED];
    return [HARMLESS.has(name) ? FILLER : name === '@' ? AMBIENT : environmentHole(name)];
  }

  mayBeIn(folders: string[]): void {
    if (folders === this.folders || folders.length === 0) return;
    const all = [...new Set([...this.folders, ...folders])];
    this.folders = all.length > MAX_FOLDERS ? [COMPUTED] : all;
  }

  /** Follows code that may or may not run, and keeps what holds either way. Says whether that is less than before. */
  perhaps(work: () => void): boolean {
    const { folders, functions } = this;
    const before = this.variables.copy();
    const { writes, made, removed } = this.lifting.disk;
    const madeBefore = made.length;
    writes.doubting(work);
    while (made.length > madeBefore) removed.add(made.pop()!);
    if (functions !== this.functions) this.#checkRedefinitions(functions);
    return this.#merge(folders, before);
  }

  /** Notes that `break`, `continue`, `return` or `exit` may skip what follows. */
  leave(by: string): void {
    // The copies are kept, so their size counts as work.
    this.lifting.step(this.variables.size / 16);
    this.exits.push({ by, folders: this.folders, variables: this.variables.copy() });
  }

  /** Follows code that may be left early `by` that command, and keeps what holds wherever it is left. */
  until(by: string, work: () => string): string {
    const start = this.exits.length;
    const output = this.lifting.disk.writes.doubting(work);
    if (this.exits.length === start) return output;
    for (const exit of this.exits.splice(start)) {
      if (exit.by.startsWith(by)) this.#merge(exit.folders, exit.variables);
      // `break 2` leaves the outer loops as well.
      if (exit.by !== by) this.exits.push(exit);
    }
    return output;
  }

  #checkRedefinitions(before: Scope['functions']): void {
    for (const [name, definition] of this.functions) {
      if (before.get(name) !== definition && (before.has(name) || describe(name)))
        this.lifting.unresolved(`${name} may or may not be redefined`, ['obfuscated']);
    }
  }

  #merge(folders: string[], before: Variables): boolean {
    let changed = !same(folders, this.folders);
    this.mayBeIn(folders);
    if (this.variables.isCopyOf(before)) return changed;
    for (const [name, value] of this.variables) {
      if (same(value, before.get(name))) continue;
      changed = true;
      const either = [...value, ...(before.get(name) ?? [])];
      const harmless = either.every((text) => /^[\d…]+$/.test(text));
      const secret = either.some((text) => text.includes(SECRET)) ? SECRET : '';
      this.variables.set(name, [harmless ? FILLER : COMPUTED + secret]);
    }
    return changed;
  }
}
