import type { Flow } from '../flow.js';
import { type Formula, not } from '../logic/formulas.js';
import type { Prover } from '../prover.js';

/** One exit of a branch, which every path to some instruction takes. */
interface Guard {
  readonly pc: number;
  readonly exit: number;
  readonly outer: Guard | undefined;
}

function commonTo(first: Guard | undefined, second: Guard | undefined): Guard | undefined {
  let [left, right] = [first, second];
  while (left && right && left !== right) {
    if (left.pc > right.pc) left = left.outer;
    else right = right.outer;
  }
  return left && right;
}

/** The branches that enclose each instruction. The nearest is mostly a rule's own condition. */
export class Guards {
  private readonly flow: Flow;
  private readonly prover: Prover;
  private readonly guards = new Map<number, Guard | undefined>();

  constructor(flow: Flow, prover: Prover) {
    const { guards } = this;
    this.flow = flow;
    this.prover = prover;
    for (const [pc, exits] of flow.exits) {
      const outer = guards.get(pc);
      for (const [exit, { to }] of exits.entries()) {
        const way = exits.length > 1 ? { pc, exit, outer } : outer;
        guards.set(to, guards.has(to) ? commonTo(guards.get(to), way) : way);
      }
    }
  }

  /** When the `count` nearest branches around an instruction all lead to it. */
  around(pc: number, count = Number.POSITIVE_INFINITY): Formula {
    const { diagrams, atoms } = this.prover;
    const conditions: Formula[] = [];
    for (let guard = this.guards.get(pc); guard && conditions.length < count; guard = guard.outer) {
      const exits = this.flow.exits.get(guard.pc)!.slice(0, guard.exit + 1);
      const tests = exits.map(({ test }) => diagrams.formula(test));
      conditions.push(atoms.formulas.all([tests.pop()!, ...tests.map(not)]));
    }
    return atoms.formulas.all(conditions);
  }
}
