import type { Budget } from '../budget.js';
import { memo } from '../memo.js';

/** Twice the index of a node, plus one if it is negated. A node is an atom or the conjunction of two formulas. */
export type Formula = number;

type Truth = boolean | undefined;

export const NEVER: Formula = 0;
export const ALWAYS: Formula = 1;

export const not = (formula: Formula): Formula => formula ^ 1;
export const nodeOf = (formula: Formula): number => formula >> 1;
export const isNegated = (formula: Formula): boolean => (formula & 1) === 1;

/** Boolean formulas over atoms. Equal ones are the same number, so what two programs share is seen at once. */
export class Formulas<Atom> {
  readonly atoms = new Map<number, Atom>();
  readonly parts: (readonly [Formula, Formula] | undefined)[] = [undefined];
  private readonly known = new Map<string | number, Formula>();

  atom(key: string, make: () => Atom): Formula {
    return memo(this.known, key, () => {
      const node = this.parts.push(undefined) - 1;
      this.atoms.set(node, make());
      return 2 * node;
    });
  }

  and(left: Formula, right: Formula): Formula {
    if (left === NEVER || right === NEVER || left === not(right)) return NEVER;
    if (left === ALWAYS || left === right) return right;
    if (right === ALWAYS) return left;
    const key = Math.min(left, right) * 2 ** 26 + Math.max(left, right);
    return memo(this.known, key, () => 2 * (this.parts.push([left, right]) - 1));
  }

  /** The solver tries `left` first. */
  or(left: Formula, right: Formula): Formula {
    return not(this.and(not(left), not(right)));
  }

  all(formulas: readonly Formula[]): Formula {
    return formulas.reduceRight((rest, formula) => this.and(formula, rest), ALWAYS);
  }

  any(formulas: readonly Formula[]): Formula {
    return not(this.all(formulas.map(not)));
  }

  /** Tells whether formulas are true, or `undefined` where that turns on atoms that `holds` leaves open. */
  evaluator(holds: (atom: Atom) => Truth, budget: Budget): (goal: Formula) => Truth {
    const known = new Map<number, Truth>([[nodeOf(NEVER), false]]);
    const truthOf = (formula: Formula): Truth => {
      const truth = known.get(nodeOf(formula));
      return truth === undefined ? truth : truth !== isNegated(formula);
    };
    const isPending = (formula: Formula): boolean => !known.has(nodeOf(formula));
    return (goal) => {
      for (const pending = [goal]; isPending(goal); ) {
        const node = nodeOf(pending.at(-1)!);
        const parts = this.parts[node];
        const isFalse = parts?.some((part) => truthOf(part) === false);
        const next = isFalse ? undefined : parts?.find(isPending);
        if (next !== undefined) pending.push(next);
        else {
          budget.spend(4);
          known.set(
            node,
            parts ? !isFalse && truthOf(parts[0]) && truthOf(parts[1]) : holds(this.atoms.get(node) as Atom),
          );
          pending.pop();
        }
      }
      return truthOf(goal);
    };
  }
}
