import { type Ranges, union } from '../../vm/automata/ranges.js';
import { StateKind } from '../../vm/image.js';
import { MAX_STATES } from '../limits.js';
import { patternKey, setKey } from './keys.js';
import { type Pattern, repeat, sequence } from './pattern.js';

/** A state that holds its class, where the file holds an index. */
export interface DraftState {
  readonly kind: StateKind;
  readonly a: number | Ranges;
  readonly b: number;
}

const tooManyStates = (): Error =>
  new Error(`the patterns on one field need more than the limit of ${MAX_STATES} states`);

/** Nearly every node has one child and no label, so it has no collection until it needs one. */
class TrieNode {
  /** What leads here from the parent, and its key. */
  readonly part: Pattern;
  private readonly key: string;
  private first: TrieNode | undefined;
  private others: Map<string, TrieNode> | undefined;
  labels: Ranges[] | undefined;
  state = 0;

  constructor(part: Pattern, key: string) {
    this.part = part;
    this.key = key;
  }

  get children(): TrieNode[] {
    if (!this.first) return [];
    return this.others ? [this.first, ...this.others.values()] : [this.first];
  }

  /** The child that `part` leads to. A new one is also added to `nodes`. */
  child(part: Pattern, nodes: TrieNode[]): TrieNode {
    const key = patternKey(part);
    const known = this.first?.key === key ? this.first : this.others?.get(key);
    if (known) return known;
    const node = new TrieNode(part, key);
    if (this.first) this.others = (this.others ?? new Map()).set(key, node);
    else this.first = node;
    nodes.push(node);
    return node;
  }
}

/**
 * One automaton that finds label `i` wherever one of `patternsByLabel[i]` matches. Patterns share their
 * beginnings through a trie and their endings by reusing equal states, so a thousand globs that start
 * alike are one thread. The last state is the start.
 */
export function buildAutomaton(patternsByLabel: readonly (readonly Pattern[])[]): DraftState[] {
  const builder = new Builder();
  // Children were made after their parents, so in reverse each is built before it is needed.
  const nodes = buildTrie(patternsByLabel).reverse();
  for (const node of nodes) {
    const ways = node.children.map(({ part, state }) => builder.before(part, state));
    if (node.labels) ways.push(builder.state(StateKind.accept, union(node.labels), 0));
    node.state = builder.either(ways);
  }
  const { states } = builder;
  const start = nodes.at(-1)!.state;
  return start === states.length - 1 ? states : [...states, { kind: StateKind.fork, a: start, b: start }];
}

function buildTrie(patternsByLabel: readonly (readonly Pattern[])[]): TrieNode[] {
  const root = new TrieNode(sequence([]), '');
  const nodes = [root];
  patternsByLabel.forEach((patterns, label) => {
    for (const pattern of patterns.flatMap((each) => (each.kind === 'choice' ? each.parts : [each]))) {
      let node = root;
      for (const part of trimmed(pattern)) node = node.child(part, nodes);
      node.labels ??= [];
      node.labels.push([label, label + 1]);
      if (nodes.length > MAX_STATES + 1) throw tooManyStates();
    }
  });
  return nodes;
}

/** Only whether a pattern matches somewhere counts, so a repetition at either end needs only its minimum. */
function trimmed(pattern: Pattern): Pattern[] {
  const parts = pattern.kind === 'sequence' ? pattern.parts : [pattern];
  const isNeeded = (part: Pattern): boolean => part.kind !== 'repeat' || part.min > 0;
  return parts
    .slice(Math.max(0, parts.findIndex(isNeeded)), parts.findLastIndex(isNeeded) + 1)
    .map((part, at, { length }) =>
      part.kind === 'repeat' && (at === 0 || at === length - 1)
        ? repeat(part.body, part.min, part.min)
        : part,
    );
}

const KINDS = StateKind.accept + 1;

/** Builds backwards: each method takes the state to continue in, and returns the state to enter. */
class Builder {
  readonly states: DraftState[] = [];
  private readonly known = new Map<number | string, number>();
  private readonly classes = new Map<string, number>();
  private wanted = 0;

  before(pattern: Pattern, next: number): number {
    switch (pattern.kind) {
      case 'sequence':
        return pattern.parts.reduceRight((after, part) => this.before(part, after), next);
      case 'choice':
        return this.either(pattern.parts.map((part) => this.before(part, next)));
      case 'repeat':
        return this.repeated(pattern.body, pattern.min, pattern.max, next);
      default:
        return this.state(StateKind[pattern.kind], pattern.set, next);
    }
  }

  either(ways: number[]): number {
    if (ways.length === 0) return this.state(StateKind.char, [], 0);
    return ways.reduce((left, right) => this.state(StateKind.fork, left, right));
  }

  state(kind: StateKind, a: number | Ranges, b: number): number {
    const operand = typeof a === 'number' ? a : this.numberOf(a);
    return this.once((b * MAX_STATES + operand) * KINDS + kind, () => this.add({ kind, a, b }));
  }

  private numberOf(set: Ranges): number {
    const key = setKey(set);
    if (!this.classes.has(key)) this.classes.set(key, this.classes.size);
    return this.classes.get(key)!;
  }

  private repeated(body: Pattern, min: number, max: number, next: number): number {
    let entry = Number.isFinite(max) ? next : this.loop(body, next);
    for (let optional = min; optional < max && Number.isFinite(max); optional++) {
      entry = this.either([this.before(body, entry), next]);
    }
    for (let needed = 0; needed < min; needed++) entry = this.before(body, entry);
    return entry;
  }

  private loop(body: Pattern, next: number): number {
    return this.once(`${patternKey(body)} ${next}`, () => {
      const fork = this.add({ kind: StateKind.fork, a: next, b: next });
      const again = this.before(body, fork);
      this.states[fork] = { kind: StateKind.fork, a: again, b: next };
      return fork;
    });
  }

  private once(key: number | string, make: () => number): number {
    // A state that is shared costs time all the same, so it counts each time.
    if (++this.wanted > MAX_STATES) throw tooManyStates();
    let state = this.known.get(key);
    if (state === undefined) {
      state = make();
      this.known.set(key, state);
    }
    return state;
  }

  private add(state: DraftState): number {
    return this.states.push(state) - 1;
  }
}
