import { boundsUpTo } from '../../../vm/automata/ranges.js';
import type { Budget } from '../budget.js';
import { memo } from '../memo.js';
import { ALWAYS, type Formula, type Formulas, isNegated, nodeOf, not } from './formulas.js';

/** At least one of these holds. The first two are watched. */
type Clause = Formula[];

export type Preference = (formula: Formula) => boolean;

interface Variable {
  /** Whichever of the node and its negation holds, if either does yet. */
  holds: Formula | undefined;
  level: number;
  reason: Clause | undefined;
  /** The clauses that watch the node, and those that watch its negation. */
  readonly watchers: [Clause[], Clause[]];
}

const unassigned = (): Variable => ({ holds: undefined, level: 0, reason: undefined, watchers: [[], []] });

/**
 * A clause-learning SAT solver. It decides only what the goal depends on, so a solution names few atoms,
 * and each of them is needed.
 */
export class Solver {
  private readonly formulas: Formulas<unknown>;
  private readonly budget: Budget;
  private readonly goals: Formula[] = [];
  /** By node. A small goal must not pay for all the formulas that there are. */
  private readonly variables = new Map<number, Variable>();
  private readonly trail: Formula[] = [];
  /** Where each decision stands in the trail, and what has been taken from `open` since. */
  private readonly decisions: { readonly at: number; readonly closed: Formula[] }[] = [];
  private propagated = 0;
  /** Among these, oldest first, are the false conjunctions with no false part in the trail so far examined. */
  private readonly open: Formula[] = [];
  private examined = 0;
  private refuted = false;

  constructor(formulas: Formulas<unknown>, budget: Budget) {
    this.formulas = formulas;
    this.budget = budget;
    this.assign(ALWAYS, undefined);
  }

  /** From now on, every solution makes this hold. */
  require(goal: Formula): void {
    const fresh = new Set(this.mentions(goal) ? [] : [nodeOf(goal)]);
    for (const node of fresh) {
      for (const part of this.formulas.parts[node] ?? []) if (!this.mentions(part)) fresh.add(nodeOf(part));
    }
    this.budget.spend(32 * fresh.size);
    for (const node of fresh) {
      const parts = this.formulas.parts[node];
      this.variable(2 * node);
      if (!parts) continue;
      this.forbid([2 * node, not(parts[0])]);
      this.forbid([2 * node, not(parts[1])]);
      this.forbid([not(2 * node), ...parts]);
    }
    this.goals.push(goal);
    this.forbid([not(goal)]);
  }

  /** Those that the goals are made of. */
  nodes(): number[] {
    return [...this.variables.keys()];
  }

  mentions(formula: Formula): boolean {
    return this.variables.has(nodeOf(formula));
  }

  /** From now on, no solution has all of these. */
  forbid(together: readonly Formula[]): void {
    this.backtrack(0);
    if (together.some((formula) => this.holds(not(formula)))) return;
    const clause = together.filter((formula) => !this.holds(formula)).map(not);
    if (clause.length === 0) this.refuted = true;
    else if (clause.length === 1) this.assign(clause[0]!, undefined);
    else this.watch(clause);
  }

  /**
   * Atoms and negated atoms that together make the goals hold, or `undefined` if there are none.
   * Where there is a choice, what `isPromising` rejects is tried last.
   */
  solve(isPromising: Preference = () => true): Formula[] | undefined {
    while (!this.refuted) {
      const conflict = this.propagate();
      if (conflict && this.decisions.length === 0) this.refuted = true;
      else if (conflict) this.learn(conflict);
      else if (!this.decide(isPromising)) return this.solution();
    }
    return undefined;
  }

  private variable(formula: Formula): Variable {
    return memo(this.variables, nodeOf(formula), unassigned);
  }

  private holds(formula: Formula): boolean {
    return this.variables.get(nodeOf(formula))?.holds === formula;
  }

  private watchersOf(formula: Formula): Clause[] {
    return this.variable(formula).watchers[formula & 1]!;
  }

  private watch(clause: Clause): void {
    this.watchersOf(clause[0]!).push(clause);
    this.watchersOf(clause[1]!).push(clause);
  }

  private assign(formula: Formula, reason: Clause | undefined): void {
    const variable = this.variable(formula);
    variable.holds = formula;
    variable.level = this.decisions.length;
    variable.reason = reason;
    this.trail.push(formula);
  }

  /** Assigns all that follows, and returns a clause that fails, if one does. */
  private propagate(): Clause | undefined {
    while (this.propagated < this.trail.length) {
      const failed = not(this.trail[this.propagated++]!);
      const watchers = this.watchersOf(failed);
      this.budget.spend(1 + watchers.length);
      for (let at = watchers.length - 1; at >= 0; at--) {
        const clause = watchers[at]!;
        const other = clause[0] === failed ? clause[1]! : clause[0]!;
        if (this.holds(other)) continue;
        let spare = 2;
        while (spare < clause.length && this.holds(not(clause[spare]!))) spare++;
        this.budget.spend(spare >> 2);
        if (spare < clause.length) {
          [clause[0], clause[1], clause[spare]] = [other, clause[spare]!, failed];
          watchers[at] = watchers.at(-1)!;
          watchers.pop();
          this.watchersOf(clause[1]!).push(clause);
        } else if (this.holds(not(other))) return clause;
        else this.assign(other, clause);
      }
    }
    return undefined;
  }

  /**
   * Finds a false conjunction with no false part, and makes one false. The newest goes first, so the way through
   * the program is chosen before the ways to meet its conditions, many of which it then settles.
   */
  private decide(isPromising: Preference): boolean {
    const { parts } = this.formulas;
    const { open } = this;
    const isOpen = (formula: Formula): boolean =>
      isNegated(formula) && parts[nodeOf(formula)]?.some((part) => this.holds(not(part))) === false;
    this.budget.spend(this.trail.length - this.examined);
    this.reopen(this.trail.slice(this.examined).filter(isOpen));
    this.examined = this.trail.length;
    for (let newest = open.at(-1); newest !== undefined; newest = open.at(-1)) {
      if (this.holds(newest) && isOpen(newest)) {
        this.decisions.push({ at: this.trail.length, closed: [] });
        const ways = parts[nodeOf(newest)]!.map(not);
        this.assign(ways.find(isPromising) ?? ways[0]!, undefined);
        return true;
      }
      open.pop();
      this.decisions.at(-1)?.closed.push(newest);
    }
    return false;
  }

  private reopen(conjunctions: Formula[]): void {
    const { open } = this;
    this.budget.spend(conjunctions.length);
    for (const formula of conjunctions.sort((left, right) => left - right)) {
      const at = boundsUpTo(open, formula);
      if (open[at - 1] !== formula) open.splice(at, 0, formula);
    }
  }

  /** Resolves the conflict back to its first unique implication point, and asserts the clause that results. */
  private learn(conflict: Clause): void {
    const seen = new Set<number>();
    const earlier: Formula[] = [];
    let open = 0;
    let at = this.trail.length;
    for (let clause = conflict; ; clause = this.variable(this.trail[at]!).reason!) {
      for (const formula of clause) {
        const { level } = this.variable(formula);
        if (level === 0 || seen.has(nodeOf(formula))) continue;
        seen.add(nodeOf(formula));
        if (level === this.decisions.length) open++;
        else earlier.push(formula);
      }
      do at--;
      while (!seen.has(nodeOf(this.trail[at]!)));
      if (--open === 0) break;
    }
    this.budget.spend(4 * seen.size);
    earlier.sort((left, right) => this.variable(right).level - this.variable(left).level);
    const learnt = [not(this.trail[at]!), ...earlier];
    this.backtrack(earlier.length > 0 ? this.variable(earlier[0]!).level : 0);
    if (earlier.length > 0) this.watch(learnt);
    this.assign(learnt[0]!, learnt);
  }

  private backtrack(level: number): void {
    if (this.decisions.length <= level) return;
    const undone = this.decisions.splice(level);
    for (const formula of this.trail.splice(undone[0]!.at)) this.variable(formula).holds = undefined;
    this.propagated = this.trail.length;
    this.examined = this.trail.length;
    this.reopen(undone.flatMap(({ closed }) => closed).filter((formula) => this.holds(formula)));
  }

  private solution(): Formula[] {
    const needed = new Set(this.goals);
    for (const formula of needed) {
      const parts = this.formulas.parts[nodeOf(formula)];
      if (!parts) continue;
      if (isNegated(formula)) needed.add(not(parts[this.holds(not(parts[0])) ? 0 : 1]));
      else for (const part of parts) needed.add(part);
    }
    return [...needed].filter((formula) => this.formulas.atoms.has(nodeOf(formula)));
  }
}
