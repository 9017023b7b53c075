import { StateKind } from '../image.js';
import { type Shape, Sign } from '../primitives/shapes.js';
import type { Cache } from './cache.js';
import type { Nfa, Threads } from './nfa.js';
import { ASCII, boundsUpTo, contains, EDGE, type Ranges, union } from './ranges.js';

/** What a row of the table stands for. */
interface Configuration {
  readonly threads: Threads;
  /** The symbol before this position, or one that no state tells from it. */
  readonly previous: number;
  /** The state of the form's shape, or `TRUSTED` when the subject is known to be normal. */
  readonly shape: number;
}

const TRUSTED = -5;

/** Entries of the table that are not rows. `Sign.abnormal` and `Sign.ended` are others. */
enum Entry {
  unseen = 0,
  allFound = -4,
}

/** Rows that always exist. The scratch row remembers nothing, so walking through it is NFA simulation. */
enum Row {
  scratch,
  untrusted,
  trusted,
  count,
}

/** A DFA that is built as subjects need it. A state is the offset of its row in the table. */
export class Dfa {
  /** Where `walk` stopped, which is one past its end if that split a surrogate pair. */
  position = 0;
  readonly start: number;
  readonly trustedStart: number;

  readonly #nfa: Nfa;
  readonly #shape: Shape | undefined;
  readonly #cache: Cache;
  /** Each ASCII symbol has a column. The others share one where they lie between the same two cuts, and so behave alike. */
  readonly #cuts: Ranges;
  /** Rows end with two more entries: the result at `EDGE`, and whether no match is under way. */
  readonly #width: number;
  readonly #lookbehinds: Ranges[];
  readonly #accepting: number;
  readonly #allLabels: Ranges;

  #table!: Int32Array;
  #rows!: Configuration[];
  #rowByKey!: Map<string, number>;
  #results!: Ranges[];
  #symbolByContext!: Map<string, number>;

  constructor(nfa: Nfa, shape: Shape | undefined, cache: Cache) {
    this.#nfa = nfa;
    this.#shape = shape;
    this.#cache = cache;
    const tested = nfa.classesOf(StateKind.char, StateKind.behind, StateKind.ahead).flat();
    this.#cuts = [...new Set(tested)]
      .filter((cut) => cut > ASCII && cut < EDGE)
      .sort((left, right) => left - right);
    this.#width = ASCII + this.#cuts.length + 3;
    this.trustedStart = Row.trusted * this.#width;
    this.start = shape ? Row.untrusted * this.#width : this.trustedStart;
    this.#lookbehinds = nfa.classesOf(StateKind.behind);
    this.#accepting = nfa.states.filter(({ kind }) => kind === StateKind.accept).length;
    this.#allLabels = union(nfa.classesOf(StateKind.accept));
    this.forget();
  }

  forget(): void {
    this.#table = new Int32Array(Row.count * this.#width);
    this.#table[Row.count * this.#width - 1] = 1;
    this.#rows = [TRUSTED, 0, TRUSTED].map((shape) => ({ threads: [], previous: EDGE, shape }));
    this.#rowByKey = new Map();
    this.#results = [[]];
    this.#symbolByContext = new Map();
  }

  /** The state after `text` from `from` to `to`. A negative state is final. */
  walk(text: string, from: number, to: number, start: number): number {
    let state = start;
    let at = from;
    while (state >= 0) {
      // The hot loop makes no call, so the table's address and length stay in registers. `| 0` spares a check.
      for (const table = this.#table; at < to; at++) {
        const unit = text.charCodeAt(at);
        if (unit >= ASCII) break;
        const next = table[(state + unit) | 0]!;
        if (next === Entry.allFound) return next;
        if (next <= 0) break;
        state = next;
      }
      if (at >= to) break;
      const symbol = text.codePointAt(at)!;
      at += symbol > 0xffff ? 2 : 1;
      const next = this.#step(state, symbol);
      if (next === Sign.ended) break;
      state = next;
    }
    this.position = at;
    return state;
  }

  /** The labels found if the subject ends in `state`; `undefined` if it was not normal. */
  finish(state: number): Ranges | undefined {
    if (state < 0) return state === Entry.allFound ? this.#allLabels : undefined;
    const result = this.#table[state + this.#width - 2]!;
    return result > 0 ? this.#results[result] : result === Entry.unseen ? this.#learnEnd(state) : undefined;
  }

  /** Whether no match is under way, so that text in which none can start may be skipped. */
  isIdle(state: number): boolean {
    return this.#table[state + this.#width - 1] === 1;
  }

  #step(state: number, symbol: number): number {
    const column = symbol < ASCII ? symbol : ASCII + boundsUpTo(this.#cuts, symbol);
    return this.#table[state + column] || this.#learn(state, column, symbol);
  }

  #learn(state: number, column: number, symbol: number): number {
    const from = this.#rows[state / this.#width]!;
    const shape = from.shape === TRUSTED ? TRUSTED : this.#shape!(from.shape, symbol);
    let next = shape;
    if (shape === Sign.begins) next = this.#stateOf({ threads: [], previous: EDGE, shape: 1 });
    else if (shape === TRUSTED || shape >= 0) {
      const threads = this.#nfa.step(from.threads, from.previous, symbol);
      next = this.#stateOf({ threads, previous: this.#contextOf(symbol), shape });
    }
    // The scratch row's offset is `Entry.unseen`, so a step into it is not remembered either.
    if (state !== Row.scratch) this.#table[state + column] = next;
    return next;
  }

  #learnEnd(state: number): Ranges | undefined {
    const { threads, previous, shape } = this.#rows[state / this.#width]!;
    const normal = shape === TRUSTED || this.#shape!(shape, EDGE) !== Sign.abnormal;
    const labels = normal ? this.#nfa.labels(this.#nfa.step(threads, previous, EDGE)) : undefined;
    if (state !== Row.scratch && this.#cache.reserve(this, 64 + 16 * (labels?.length ?? 0))) {
      this.#table[state + this.#width - 2] = labels ? this.#results.push(labels) - 1 : Sign.abnormal;
    }
    return labels;
  }

  #contextOf(symbol: number): number {
    let context = '';
    for (const ranges of this.#lookbehinds) context += contains(ranges, symbol) ? 'y' : 'n';
    const known = this.#symbolByContext.get(context);
    if (known === undefined && this.#cache.reserve(this, 64 + context.length))
      this.#symbolByContext.set(context, symbol);
    return known ?? symbol;
  }

  #stateOf(configuration: Configuration): number {
    const { threads, previous, shape } = configuration;
    const found = threads.filter((state) => this.#nfa.accepts(state)).length;
    if (found === this.#accepting && shape === TRUSTED) return Entry.allFound;

    const key = `${previous} ${shape} ${threads}`;
    let row = this.#rowByKey.get(key);
    if (row !== undefined) return row * this.#width;
    // The table grows by doubling, so a row may cost twice its size.
    if (this.#cache.reserve(this, 8 * this.#width + 16 * threads.length + 256)) {
      row = this.#rows.length;
      this.#rowByKey.set(key, row);
      if (row * this.#width === this.#table.length) {
        const larger = new Int32Array(2 * this.#table.length);
        larger.set(this.#table);
        this.#table = larger;
      }
    }
    row ??= Row.scratch;
    this.#rows[row] = configuration;
    this.#table[(row + 1) * this.#width - 1] = found === threads.length ? 1 : 0;
    return row * this.#width;
  }
}
