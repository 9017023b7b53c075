import { Effects, plainEffect } from './effects.js';
import { Disk, expireRoots } from './files/disk.js';
import type { Selection } from './files/selection.js';
import { selectionHole, selectionIndex, startsWithHole } from './holes.js';
import { LIMITS, LimitError } from './limits.js';
import type { Variables } from './shell/variables.js';
import type { Effect, Lifted, LiftOptions, SimpleCommand, Surface, Verb } from './types.js';

export type Language = 'shell' | 'python' | 'javascript';

/** How a piece of code is started. */
export interface Launch {
  cwd: string;
  /** The program's name, then its arguments. */
  argv?: string[];
  stdin?: string;
  variables?: Variables;
  /** The file that holds the code, unless it is inline. */
  file?: string;
  /** Of the modules that it imports, only those that the call has written are followed. */
  trustsProject?: boolean;
}

/** Records the effects of some code, and returns what it prints. */
export type Interpreter = (lifting: Lifting, source: string, launch: Launch) => string;

const CHECKS_PER_CLOCK_READING = 8;

/** The work on one tool call: what it has been found to do so far, and the disk as it would leave it. */
export class Lifting {
  readonly disk: Disk;
  readonly swept: Lifted['swept'] = [];
  readonly commands: SimpleCommand[] = [];
  line?: string;
  /** Code already followed, each piece with what it depends on. */
  readonly inspected = new Set<string>();
  /** Each follows a background job again, once the rest of the call has been. */
  readonly jobs: (() => void)[] = [];
  /** Languages met whose interpreter is not loaded yet. */
  readonly wanted: Language[] = [];
  /** Selections that a substitution has given, and that are empty text if nothing is found. */
  substituted?: Set<string>;
  /** The folders of `mktemp` calls that nothing has checked. Each is empty text if its call failed. */
  unchecked: readonly string[] = [];
  /** How many commands have had their output sent to standard error. */
  diversions = 0;
  readonly effects = new Effects();
  readonly #selections: (Selection | (() => Selection))[] = [];
  #depth = 0;
  #steps = 0;
  #checks = 0;
  readonly #deadline = Date.now() + LIMITS.milliseconds;

  constructor(
    readonly options: LiftOptions,
    workspace: string,
    private readonly interpreters: Partial<Record<Language, Interpreter>>,
  ) {
    expireRoots(this.#deadline);
    this.disk = new Disk(workspace, options.home);
  }

  get result(): Lifted {
    return {
      effects: this.effects.all,
      unknown: this.effects.unresolved.map(({ object }) => object),
      commands: this.commands,
      line: this.line,
      swept: this.swept,
    };
  }

  add(verb: Verb, object: string, surface: Surface, details?: Partial<Effect>): void {
    this.effects.keep(Object.assign(plainEffect(verb, object, surface), details));
  }

  /** Records that something is not understood. */
  unresolved(what: string, tags: string[], surface: Surface = 'shell'): void {
    this.effects.keepUnresolved(what.length > 200 ? `${what.slice(0, 200)}…` : what, tags, surface);
  }

  /** A hole that stands for any file of a selection. Most are only printed, so one may be worked out when it is first used. */
  select(selection: Selection | (() => Selection)): string {
    return selectionHole(this.#selections.push(selection) - 1);
  }

  /** What the hole at the start of a text stands for, if it is a selection. */
  selectionAt(text: string): Selection | undefined {
    const index = startsWithHole(text) ? selectionIndex(text) : -1;
    const known = index < 0 ? undefined : this.#selections[index];
    if (typeof known !== 'function') return known;
    const selection = known();
    this.#selections[index] = selection;
    return selection;
  }

  /** Notes that the call has made sure of these values. */
  check(values: readonly string[]): void {
    if (this.unchecked.length > 0) this.unchecked = this.unchecked.filter((path) => !values.includes(path));
  }

  step(count = 1): void {
    this.checkTime();
    this.#steps += count;
    if (this.#steps > LIMITS.steps) throw new LimitError(`more than ${LIMITS.steps} steps`);
  }

  checkTime(): void {
    if (++this.#checks % CHECKS_PER_CLOCK_READING === 0 && Date.now() > this.#deadline)
      throw new LimitError(`more than ${LIMITS.milliseconds} ms of work`);
  }

  nested<Result>(work: () => Result): Result {
    if (++this.#depth > LIMITS.depth) throw new LimitError(`nesting deeper than ${LIMITS.depth} levels`);
    const result = this.disk.writes.doubting(work);
    this.#depth--;
    return result;
  }

  interpret(language: Language, source: string, launch: Launch): string {
    if (source.length > LIMITS.scriptSize)
      throw new LimitError(`more than ${LIMITS.scriptSize} characters of code`);
    const interpreter = this.interpreters[language];
    if (interpreter) return this.nested(() => interpreter(this, source, launch));
    this.wanted.push(language);
    return '';
  }
}
