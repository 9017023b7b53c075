import { type State, StateKind } from '../image.js';
import { contains, EDGE, type Ranges, union } from './ranges.js';

/** The states that are live at a position, ascending. An accepting state stays live once it is reached. */
export type Threads = readonly number[];

/** Simulates an automaton one symbol at a time. This is what a match means; all else is a cache of it. */
export class Nfa {
  readonly states: readonly State[];
  readonly classes: readonly Ranges[];
  /** States visited in the current step hold its number, so that nothing needs clearing. */
  readonly #visited: Float64Array;
  #steps = 0;
  /** For a state in a run of one class that ends by accepting, as in `key[0-9]{40}`, the run's last; else itself. */
  readonly #runEnd: number[] = [];

  constructor(states: readonly State[], classes: readonly Ranges[]) {
    this.states = states;
    this.classes = classes;
    this.#visited = new Float64Array(states.length);
    let inRun = false;
    states.forEach(({ kind, a, b }, index) => {
      const continuesRun = kind === StateKind.char && b === index - 1 && inRun && states[b]!.a === a;
      inRun = continuesRun || (kind === StateKind.char && states[b]!.kind === StateKind.accept);
      this.#runEnd.push(continuesRun ? this.#runEnd[b]! : index);
    });
  }

  /** The labels found in `subject`. */
  search(subject: string): Ranges {
    let threads: Threads = [];
    let previous = EDGE;
    for (const character of subject) {
      const symbol = character.codePointAt(0)!;
      threads = this.step(threads, previous, symbol);
      previous = symbol;
    }
    return this.labels(this.step(threads, previous, EDGE));
  }

  /** The threads after `symbol`, which follows `previous`. Stepping over `EDGE` ends the subject. */
  step(threads: Threads, previous: number, symbol: number): Threads {
    const { states, classes } = this;
    const visited = this.#visited;
    const now = ++this.#steps;
    const pending = [...threads, states.length - 1];
    const next: number[] = [];
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      if (visited[index] === now) continue;
      visited[index] = now;
      const { kind, a, b } = states[index]!;
      if (kind === StateKind.fork) pending.push(a, b);
      else if (kind === StateKind.behind || kind === StateKind.ahead) {
        if (contains(classes[a]!, kind === StateKind.behind ? previous : symbol)) pending.push(b);
      } else if (kind === StateKind.accept || (symbol !== EDGE && contains(classes[a]!, symbol))) {
        next.push(kind === StateKind.accept ? index : b);
      }
    }
    return this.#withoutFollowers(next.sort((left, right) => left - right));
  }

  /**
   * In such a run, the thread nearest the end accepts whenever one behind it would. Dropping the followers
   * keeps near misses of a long token from making a new set of threads at every position. Repeats go too.
   */
  #withoutFollowers(threads: Threads): Threads {
    const runEnd = this.#runEnd;
    return threads.filter((state, at) => at === 0 || runEnd[state] !== runEnd[threads[at - 1]!]);
  }

  accepts(state: number): boolean {
    return this.states[state]!.kind === StateKind.accept;
  }

  labels(threads: Threads): Ranges {
    return union(
      threads.filter((state) => this.accepts(state)).map((state) => this.classes[this.states[state]!.a]!),
    );
  }

  /** The distinct classes that states of these kinds test. */
  classesOf(...kinds: StateKind[]): Ranges[] {
    const indices = new Set(this.states.filter(({ kind }) => kinds.includes(kind)).map(({ a }) => a));
    return [...indices].map((index) => this.classes[index]!);
  }
}
