import type { Diagram, Diagrams } from './logic/diagrams.js';
import type { Term } from './operations.js';

export type Update = (term: Term) => Term;

interface Chain {
  readonly earlier: Content;
  readonly updates: Diagram<Update>;
  readonly neverLowers: boolean;
}

const UNCHANGED: Update = (term) => term;

/**
 * What a register holds. A score is kept as its chain of conditional updates until it is read, and is then
 * built from the top, once for each partial sum. Building it at every update would cost that many times more.
 */
export class Content {
  private readonly diagrams: Diagrams;
  private readonly chain: Chain | undefined;
  private built: Diagram<Term> | undefined;

  constructor(diagrams: Diagrams, from: Diagram<Term> | Chain) {
    this.diagrams = diagrams;
    if ('earlier' in from) this.chain = from;
    else this.built = from;
  }

  get diagram(): Diagram<Term> {
    this.built ??= this.upTo(Number.POSITIVE_INFINITY);
    return this.built;
  }

  /** Whether the last update leaves every number at least as high as it was. */
  get neverLowers(): boolean {
    return this.chain?.neverLowers ?? false;
  }

  updated(updates: Diagram<Update>, neverLowers: boolean): Content {
    return new Content(this.diagrams, { earlier: this, updates, neverLowers });
  }

  /** The content that each of these is, or is one update away from. */
  static commonTo(contents: readonly Content[]): Content | undefined {
    const [first] = contents;
    return [first, first!.chain?.earlier].find(
      (base) => base && contents.every((content) => content.since(base)),
    );
  }

  since(base: Content): Diagram<Update> | undefined {
    if (base === this) return this.diagrams.leaf(UNCHANGED);
    return base === this.chain?.earlier ? this.chain.updates : undefined;
  }

  /**
   * The diagram, in which a sum that is above `ceiling` for good is followed no further. It compares with the
   * ceiling as the whole sum would, and takes a few nodes for each rule instead of one for every sum so far.
   */
  upTo(ceiling: number): Diagram<Term> {
    const { diagrams } = this;
    const steps: { updates: Diagram<Update>; limit: number; terms: Term[] }[] = [];
    let content: Content = this;
    for (let limit = ceiling; !content.built; content = content.chain!.earlier) {
      if (!content.neverLowers) limit = Number.POSITIVE_INFINITY;
      steps.push({ updates: content.chain!.updates, limit, terms: [] });
    }
    // Forwards to find the partial sums, then backwards to build: recursion would run out of stack.
    let terms = diagrams.leavesOf(content.built);
    let count = 0;
    for (const step of steps.toReversed()) {
      const updates = diagrams.leavesOf(step.updates);
      step.terms = terms.filter((term) => !('constant' in term && (term.constant as number) > step.limit));
      count += step.terms.length;
      diagrams.needRoomFor(count);
      terms = [...new Set(step.terms.flatMap((term) => updates.map((update) => update(term))))];
    }
    let built = new Map<Term, Diagram<Term>>();
    const from = (term: Term): Diagram<Term> => built.get(term) ?? diagrams.leaf(term);
    for (const { updates, terms: sums } of steps)
      built = new Map(sums.map((term) => [term, diagrams.flatMap(updates, (update) => from(update(term)))]));
    return diagrams.flatMap(content.built, from);
  }
}
