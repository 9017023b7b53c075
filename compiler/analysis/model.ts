import { type Constant, fill, Hole, hasHoles, isMap, rankOf, type Template } from '../../vm/constants.js';
import type { Image } from '../../vm/image.js';
import type { Json } from '../../vm/json.js';
import { Op } from '../../vm/opcodes.js';
import { Execution } from './execution.js';
import { type Flow, outputAt } from './flow.js';
import type { Diagram } from './logic/diagrams.js';
import type { Prover } from './prover.js';

/** A member of a decision: a constant, or an expression whose value depends on the request. */
export type Member = { readonly constant: Json | undefined } | { readonly expression: string };

const HIGHEST_RANK = rankOf({ decision: 'deny', matched_rule: '' });

/** What a verified program does with every request. */
export class Model {
  readonly image: Image;
  /** Whether the request is denied because a field cannot be read. Nothing else applies if it is. */
  readonly unreadable: Diagram<boolean>;
  /** The outcome that wins, with its holes unfilled. */
  readonly outcome: Diagram<Template>;
  readonly flow: Flow;
  private readonly prover: Prover;
  private readonly execution: Execution;

  constructor(image: Image, prover: Prover) {
    const { diagrams } = prover;
    this.image = image;
    this.prover = prover;
    this.execution = new Execution(image, prover);
    this.flow = this.execution.flow;
    this.unreadable = this.flow.fold(false, (pc, rest) => {
      const refused = this.execution.refusals.get(pc);
      return refused ? diagrams.choose(refused, diagrams.leaf(true), rest()) : undefined;
    });
    this.outcome = this.winner((_, outcome) => diagrams.leaf(outcome), rankOf);
  }

  /** Whether a run gets to any of these instructions. */
  reaches(sites: ReadonlySet<number>): Diagram<boolean> {
    return this.flow.fold(false, (pc) => (sites.has(pc) ? this.prover.diagrams.leaf(true) : undefined));
  }

  /** The constant that an instruction would add to the decision. */
  output(pc: number): Constant | undefined {
    return outputAt(this.image, pc);
  }

  /** A member of the decision. The winning outcome's own overrides what was put. */
  member(name: string): Diagram<Member> {
    const { diagrams, atoms } = this.prover;
    const absent = atoms.terms.intern({ constant: undefined });
    const isNamed = (constant: Constant): boolean =>
      constant === name || (isMap(constant) && Object.hasOwn(constant, name));
    if (!this.image.constants.some(isNamed)) return diagrams.leaf(absent);
    const own = this.winner(
      (pc, outcome) =>
        diagrams.map(
          Object.hasOwn(outcome, name) ? this.filled(pc, outcome[name]!) : diagrams.leaf(absent),
          (member) => atoms.terms.intern({ rank: rankOf(outcome), member }),
        ),
      ({ rank }) => rank,
    );
    return diagrams.zip(own, this.written(name), ({ member }, put) => (member === absent ? put : member));
  }

  /** What `put` and `push` leave in a member. */
  private written(name: string): Diagram<Member> {
    const { diagrams, atoms } = this.prover;
    const { terms } = atoms;
    // Working backwards, the items that are pushed are met before the list that they are added to.
    const appended = (list: Member, items: Member): Member => {
      if ('constant' in items && items.constant === undefined) return list;
      if (!('constant' in list && 'constant' in items))
        return terms.intern({ expression: `${terms.keyOf(list)} + ${terms.keyOf(items)}` });
      const earlier = Array.isArray(list.constant) ? list.constant : [];
      return terms.intern({ constant: [...earlier, ...(items.constant as Json[])] });
    };
    const listOf = (item: Member): Member =>
      terms.intern(
        'constant' in item ? { constant: [item.constant!] } : { expression: `[${item.expression}]` },
      );
    const end = terms.intern({ settled: false, member: terms.intern<Member>({ constant: undefined }) });
    const result = this.flow.fold(end, (pc, rest) => {
      const { op, b } = this.image.code[pc]!;
      if ((op !== Op.put && op !== Op.push) || this.image.constants[b] !== name) return undefined;
      return diagrams.zip(this.filled(pc, this.output(pc)!), rest(), (value, later) =>
        later.settled
          ? later
          : terms.intern({
              settled: op === Op.put,
              member: appended(op === Op.put ? value : listOf(value), later.member),
            }),
      );
    });
    return diagrams.map(result, ({ member }) => member);
  }

  private filled(pc: number, template: Constant): Diagram<Member> {
    const { diagrams, atoms } = this.prover;
    const { terms } = atoms;
    if (!hasHoles(template)) return diagrams.leaf(terms.intern({ constant: template as Json }));
    return diagrams.map(this.execution.bound(pc), (bound): Member => {
      if (!('constant' in bound))
        return terms.intern({ expression: `${shapeOf(template)} ${terms.keyOf(bound)}` });
      const isJson = typeof bound.constant !== 'number' || Number.isFinite(bound.constant);
      return terms.intern({ constant: fill(template, isJson ? bound.constant : null) });
    });
  }

  /** What `offerOf` gives for the outcome that wins: the highest in rank, and of those the first. */
  private winner<Offer>(
    offerOf: (pc: number, outcome: Template) => Diagram<Offer>,
    rankOfOffer: (offer: Offer) => number,
  ): Diagram<Offer> {
    const { diagrams } = this.prover;
    return this.flow.fold(undefined as Offer, (pc, rest) => {
      const { op } = this.image.code[pc]!;
      if (op !== Op.rule && op !== Op.decide) return undefined;
      const outcome = this.output(pc) as Template;
      const rank = rankOf(outcome);
      if (op === Op.decide || rank === HIGHEST_RANK) return offerOf(pc, outcome);
      return diagrams.zip(offerOf(pc, outcome), rest(), (own, later) =>
        rankOfOffer(later) > rank ? later : own,
      );
    });
  }
}

function shapeOf(template: Constant): string {
  const mark = (part: Constant): unknown => (part instanceof Hole ? [part.text ?? null] : { is: part });
  return JSON.stringify(
    isMap(template)
      ? Object.entries(template).map(([key, part]) => [key, mark(part)])
      : { hole: mark(template) },
  );
}
