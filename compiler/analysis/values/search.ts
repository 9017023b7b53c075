import type { Threads } from '../../../vm/automata/nfa.js';
import { boundsUpTo, contains, EDGE, type Ranges } from '../../../vm/automata/ranges.js';
import { setKey } from '../../patterns/keys.js';
import type { Budget } from '../budget.js';
import { memo } from '../memo.js';
import { type Language, NO_THREADS } from './languages.js';

/** The characters that a witness is made of, where it has a choice. */
const READABLE = Array.from(
  'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ ./-_!"#$%&\'()*+,:;<=>?@[\\]^`{|}~é中\n\t',
  (character) => character.codePointAt(0)!,
);

/** Where the automata stand after some text. */
interface Position {
  readonly text: string;
  readonly previous: number;
  /** One thread of each wanted language: a guess at how it will match. */
  readonly guesses: readonly number[];
  /** Every thread of each unwanted language. */
  readonly threats: readonly Threads[];
  dominated: boolean;
}

/**
 * A short subject that is in every wanted language and in no unwanted one, or `undefined` if there is none.
 *
 * Of two positions with the same guesses, one whose threats the other's cover can finish in any way that the
 * other can. Only the former is explored, so unanchored patterns never multiply into their full DFA.
 */
export function findSubject(
  wanted: readonly Language[],
  unwanted: readonly Language[],
  budget: Budget,
): string | undefined {
  const languages = [...wanted, ...unwanted];
  const lookbehinds = languages.flatMap((language) => language.lookbehinds);
  const symbols = alphabet(languages.flatMap(({ nfa }) => nfa.classes));
  const contexts = new Map([EDGE, ...symbols].map((symbol) => [symbol, signature(lookbehinds, symbol)]));
  const guessers = wanted.map(({ single }) => single);
  const frontier = new Frontier(unwanted, budget);
  budget.spend(symbols.length * languages.length * 8);

  const distanceOf = (guesses: readonly number[]): number =>
    guesses.reduce((sum, thread, at) => sum + guessers[at]!.distances[thread]!, 0);

  /** The threats after `symbol`, unless one of them has matched. */
  function threatsAfter({ threats, previous }: Position, symbol: number): Threads[] | undefined {
    const after: Threads[] = [];
    for (const language of unwanted) {
      const threads = language.step(threats[after.length]!, previous, symbol, budget);
      if (!threads) return undefined;
      after.push(threads);
    }
    return after;
  }

  function guessesAfter({ guesses, previous }: Position, symbol: number): number[][] {
    let combinations: number[][] = [[]];
    for (let at = 0; at < guesses.length && combinations.length > 0; at++) {
      const longer: number[][] = [];
      for (const thread of guessers[at]!.step(guesses[at]!, previous, symbol)) {
        for (const earlier of combinations) longer.push([...earlier, thread]);
      }
      budget.spend(1 + longer.length * (4 + unwanted.length));
      combinations = longer;
    }
    return combinations;
  }

  function offer(position: Position): void {
    const { guesses, previous, text } = position;
    // Nearness to a match counts double: the shortest witness is not worth a search in breadth.
    frontier.add(position, `${guesses} ${contexts.get(previous)}`, text.length + 2 * distanceOf(guesses));
  }

  const guesses = guessers.map(({ start }) => start);
  offer({ text: '', previous: EDGE, guesses, threats: unwanted.map(() => NO_THREADS), dominated: false });
  for (let position = frontier.take(); position; position = frontier.take()) {
    // Only an accepting thread outlives the end of the subject.
    if (guessesAfter(position, EDGE).length > 0 && threatsAfter(position, EDGE)) return position.text;
    for (const symbol of symbols) {
      const combinations = guessesAfter(position, symbol);
      const threats = combinations.length > 0 && threatsAfter(position, symbol);
      if (!threats) continue;
      const text = position.text + String.fromCodePoint(symbol);
      for (const next of combinations)
        offer({ text, previous: symbol, guesses: next, threats, dominated: false });
    }
  }
  return undefined;
}

/** The positions still to be explored, cheapest first, without those that another dominates. */
class Frontier {
  private readonly unwanted: readonly Language[];
  private readonly budget: Budget;
  private readonly byCost: Position[][] = [];
  private readonly rivals = new Map<string, Position[]>();
  private cheapest = Number.POSITIVE_INFINITY;

  constructor(unwanted: readonly Language[], budget: Budget) {
    this.unwanted = unwanted;
    this.budget = budget;
  }

  add(position: Position, key: string, cost: number): void {
    const rivals = this.rivals.get(key) ?? [];
    this.budget.spend(4 + 2 * rivals.length);
    if (rivals.some((rival) => this.dominates(rival, position))) return;
    // A position that is kept costs memory too.
    this.budget.spend(64);
    for (const rival of rivals) rival.dominated = this.dominates(position, rival);
    this.rivals.set(key, [...rivals.filter(({ dominated }) => !dominated), position]);
    this.byCost[cost] ??= [];
    this.byCost[cost].push(position);
    this.cheapest = Math.min(this.cheapest, cost);
  }

  take(): Position | undefined {
    while (this.cheapest < this.byCost.length) {
      const position = this.byCost[this.cheapest]?.shift();
      if (!position) this.cheapest++;
      else if (!position.dominated) return position;
    }
    return undefined;
  }

  private dominates(safer: Position, other: Position): boolean {
    return this.unwanted.every(({ simulation }, at) =>
      simulation.coversAll(other.threats[at]!, safer.threats[at]!, this.budget),
    );
  }
}

function signature(classes: readonly Ranges[], symbol: number): string {
  return classes.reduce((bits, ranges) => bits + (contains(ranges, symbol) ? 'y' : 'n'), '');
}

/** One code point from each set that no class divides, the most readable first. */
function alphabet(classes: readonly Ranges[]): number[] {
  const distinct = [...new Map(classes.map((ranges) => [setKey(ranges), ranges])).values()];
  // All that lie between two neighbouring bounds are alike, so each stretch is looked up once.
  const bounds = new Set([0, ...distinct.flat()]);
  const starts = [...bounds].sort((left, right) => left - right);
  const signatures = starts.map((start) => signature(distinct, start));
  const symbols = new Map<string, number>();
  for (const symbol of [...READABLE, ...bounds]) {
    if (symbol < EDGE) memo(symbols, signatures[boundsUpTo(starts, symbol) - 1]!, () => symbol);
  }
  return [...symbols.values()];
}
