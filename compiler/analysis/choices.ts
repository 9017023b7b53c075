import type { Diagram, Diagrams } from './logic/diagrams.js';
import { type Formula, type Formulas, not } from './logic/formulas.js';
import { recurse, Split } from './logic/recursion.js';

/** A choice that has not been made into a diagram yet, since its condition may still grow. */
interface Choice<Value> {
  readonly pc: number;
  readonly condition: Formula;
  readonly ifTrue: Draft<Value>;
  readonly ifFalse: Draft<Value>;
  built?: Diagram<Value>;
}

export type Draft<Value> = Diagram<Value> | Choice<Value>;

/**
 * Branches that lead to only two places, as those of a short-circuit `and` do, become one condition. A diagram
 * then has a variable for each rule and not for each test that rules share, in which it would be exponential.
 */
export class Choices {
  private readonly diagrams: Diagrams;
  private readonly formulas: Formulas<unknown>;

  constructor(diagrams: Diagrams, formulas: Formulas<unknown>) {
    this.diagrams = diagrams;
    this.formulas = formulas;
  }

  choose<Value>(
    pc: number,
    test: Diagram<boolean>,
    ifTrue: Draft<Value>,
    ifFalse: Draft<Value>,
  ): Draft<Value> {
    const { diagrams } = this;
    if (ifTrue === ifFalse) return ifTrue;
    // A test of a score stays a diagram, so that two programs' sums are compared step by step.
    if (!diagrams.isOneCondition(test)) return diagrams.choose(test, this.build(ifTrue), this.build(ifFalse));
    const condition = diagrams.formula(test);
    return (
      this.absorbed(pc, condition, ifTrue, ifFalse) ??
      this.absorbed(pc, not(condition), ifFalse, ifTrue) ?? { pc, condition, ifTrue, ifFalse }
    );
  }

  build<Value>(draft: Draft<Value>): Diagram<Value> {
    const { diagrams } = this;
    return recurse<Draft<Value>, Diagram<Value>>(draft, (each) => {
      if (!('condition' in each)) return each;
      if (each.built) return each.built;
      const test = diagrams.test(each.condition, each.pc);
      return new Split(each.ifTrue, each.ifFalse, (ifTrue, ifFalse) => {
        each.built = diagrams.choose(test, ifTrue, ifFalse);
        return each.built;
      });
    });
  }

  /** One choice for both, if `inner` has `other` as an arm. */
  private absorbed<Value>(
    pc: number,
    outer: Formula,
    inner: Draft<Value>,
    other: Draft<Value>,
  ): Choice<Value> | undefined {
    if (!('condition' in inner) || (inner.ifTrue !== other && inner.ifFalse !== other)) return undefined;
    const [condition, ifTrue] =
      inner.ifFalse === other ? [inner.condition, inner.ifTrue] : [not(inner.condition), inner.ifFalse];
    return { pc, condition: this.formulas.and(outer, condition), ifTrue, ifFalse: other };
  }
}
