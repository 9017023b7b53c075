import { type Budget, Undecided } from '../budget.js';
import { memo } from '../memo.js';
import { ALWAYS, type Formula, type Formulas, isNegated, NEVER, not } from './formulas.js';
import { recurse, Split } from './recursion.js';

const MAX_NODES = 2 ** 20;
const MAX_REMEMBERED = 2 ** 18;
const LEAF = Number.POSITIVE_INFINITY;

/** A value that depends on the request: a leaf, or a choice between two diagrams by a condition. */
export interface Diagram<Value> {
  readonly id: number;
  /** Stands for the condition. Those below it have higher ones. */
  readonly level: number;
  /** The fewest conditions between here and a leaf that is `true`. */
  readonly depth: number;
  readonly no: Diagram<Value>;
  readonly yes: Diagram<Value>;
  readonly value: Value;
}

/**
 * Reduced, ordered decision diagrams. Their variables are whole branch conditions in the order of the
 * code, so a diagram has the shape of the program, and a score needs a node for each sum, not for each path.
 * How conditions bear on each other is left to the solver.
 */
export class Diagrams {
  private readonly formulas: Formulas<unknown>;
  private readonly budget: Budget;
  private readonly conditions = new Map<number, { formula: Formula; nodes: Map<number, Diagram<unknown>> }>();
  private readonly levels = new Map<Formula, number>();
  private readonly leaves = new Map<unknown, Diagram<unknown>>();
  private readonly translated = new Map<Diagram<boolean>, Formula>();
  private readonly chosen = new Map<string, Diagram<unknown>>();
  private count = 0;

  constructor(formulas: Formulas<unknown>, budget: Budget) {
    this.formulas = formulas;
    this.budget = budget;
  }

  /** Leaves are told apart by identity. */
  leaf<Value>(value: Value): Diagram<Value> {
    return memo(this.leaves, value, () => this.add(LEAF, undefined, undefined, value)) as Diagram<Value>;
  }

  /** `position` places the condition among the others, if it is new. */
  test(condition: Formula, position: number): Diagram<boolean> {
    if (condition === NEVER || condition === ALWAYS) return this.leaf(condition === ALWAYS);
    const negated = isNegated(condition);
    const formula = negated ? not(condition) : condition;
    const level = memo(this.levels, formula, () => position + this.levels.size / MAX_NODES);
    memo(this.conditions, level, () => ({ formula, nodes: new Map() }));
    return this.node(level, this.leaf(negated), this.leaf(!negated));
  }

  isOneCondition({ level, no, yes }: Diagram<boolean>): boolean {
    return level !== LEAF && no.level === LEAF && yes.level === LEAF;
  }

  choose<Value>(...choice: Choice<Value>): Diagram<Value> {
    return recurse<Choice<Value>, Diagram<Value>>(choice, ([test, ifTrue, ifFalse]) => {
      if (test.level === LEAF || ifTrue === ifFalse) return test.value ? ifTrue : ifFalse;
      const level = Math.min(test.level, ifTrue.level, ifFalse.level);
      if (level < Math.min(ifTrue.level, ifFalse.level) && this.isOneCondition(test))
        return test.yes.value ? this.node(level, ifFalse, ifTrue) : this.node(level, ifTrue, ifFalse);
      if (this.chosen.size >= MAX_REMEMBERED) this.chosen.clear();
      const key = `${test.id} ${ifTrue.id} ${ifFalse.id}`;
      const below = (side: Side): Choice<Value> => [
        at(test, level, side),
        at(ifTrue, level, side),
        at(ifFalse, level, side),
      ];
      return (
        (this.chosen.get(key) as Diagram<Value>) ??
        new Split(
          below('no'),
          below('yes'),
          (no, yes) => memo(this.chosen, key, () => this.node(level, no, yes)) as Diagram<Value>,
        )
      );
    });
  }

  zip<Left, Right, Value>(
    first: Diagram<Left>,
    second: Diagram<Right>,
    combine: (left: Left, right: Right) => Value,
  ): Diagram<Value> {
    const known = new Map<number, Diagram<Value>>();
    type Pair = [Diagram<Left>, Diagram<Right>];
    return recurse<Pair, Diagram<Value>>([first, second], ([left, right]) => {
      const key = left.id * MAX_NODES + right.id;
      const level = Math.min(left.level, right.level);
      if (level === LEAF) return memo(known, key, () => this.leaf(combine(left.value, right.value)));
      const below = (side: Side): Pair => [at(left, level, side), at(right, level, side)];
      return (
        known.get(key) ??
        new Split(below('no'), below('yes'), (no, yes) => memo(known, key, () => this.node(level, no, yes)))
      );
    });
  }

  map<From, To>(diagram: Diagram<From>, change: (value: From) => To): Diagram<To> {
    return this.zip(diagram, this.leaf(null), change);
  }

  leavesOf<Value>(diagram: Diagram<Value>): Value[] {
    const nodes = new Set([diagram]);
    for (const { level, no, yes } of nodes) if (level !== LEAF) nodes.add(no).add(yes);
    this.budget.spend(nodes.size);
    return [...nodes].filter(({ level }) => level === LEAF).map(({ value }) => value);
  }

  /** Puts a diagram in the place of each leaf. */
  flatMap<From, To>(diagram: Diagram<From>, change: (value: From) => Diagram<To>): Diagram<To> {
    const known = new Map<Diagram<From>, Diagram<To>>();
    return recurse<Diagram<From>, Diagram<To>>(diagram, (node) => {
      if (node.level === LEAF) return memo(known, node, () => change(node.value));
      const test = () => this.node(node.level, this.leaf(false), this.leaf(true));
      return (
        known.get(node) ??
        new Split(node.yes, node.no, (yes, no) => memo(known, node, () => this.choose(test(), yes, no)))
      );
    });
  }

  formula(diagram: Diagram<boolean>): Formula {
    const { translated } = this;
    return recurse<Diagram<boolean>, Formula>(diagram, (node) => {
      if (node.level === LEAF) return node.value ? ALWAYS : NEVER;
      return (
        translated.get(node) ??
        new Split(node.no, node.yes, (no, yes) => memo(translated, node, () => this.branching(node, no, yes)))
      );
    });
  }

  needRoomFor(nodes: number): void {
    if (this.count + nodes > MAX_NODES) throw new Undecided('the rules combine in too many ways');
  }

  private branching(diagram: Diagram<boolean>, no: Formula, yes: Formula): Formula {
    const { formulas } = this;
    const condition = this.conditions.get(diagram.level)!.formula;
    if (no === ALWAYS) return formulas.or(not(condition), yes);
    if (yes === ALWAYS) return formulas.or(condition, no);
    const ways = [formulas.and(not(condition), no), formulas.and(condition, yes)];
    // The solver tries the shorter way first, which makes for a simpler witness.
    return formulas.any(diagram.yes.depth < diagram.no.depth ? ways.reverse() : ways);
  }

  private node<Value>(level: number, no: Diagram<Value>, yes: Diagram<Value>): Diagram<Value> {
    this.budget.spend(8);
    if (no === yes) return no;
    const { nodes } = this.conditions.get(level)!;
    return memo(nodes, no.id * MAX_NODES + yes.id, () => this.add(level, no, yes)) as Diagram<Value>;
  }

  private add<Value>(
    level: number,
    no?: Diagram<Value>,
    yes?: Diagram<Value>,
    value?: Value,
  ): Diagram<Value> {
    this.needRoomFor(1);
    const depth = no && yes ? 1 + Math.min(no.depth, yes.depth) : value === true ? 0 : MAX_NODES;
    return { id: this.count++, level, depth, no, yes, value } as Diagram<Value>;
  }
}

type Choice<Value> = [test: Diagram<boolean>, ifTrue: Diagram<Value>, ifFalse: Diagram<Value>];
type Side = 'no' | 'yes';

function at<Value>(diagram: Diagram<Value>, level: number, side: Side): Diagram<Value> {
  return diagram.level === level ? diagram[side] : diagram;
}
