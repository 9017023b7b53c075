import { expect, it } from 'vitest';
import { Budget } from '../budget.js';
import { Diagrams } from './diagrams.js';
import { Formulas } from './formulas.js';

it('works on a diagram that is deeper than the call stack', () => {
  const formulas = new Formulas();
  const budget = new Budget(Number.POSITIVE_INFINITY);
  const diagrams = new Diagrams(formulas, budget);
  const [no, yes] = [diagrams.leaf(false), diagrams.leaf(true)];
  let any = no;
  for (let at = 20_000; at > 0; at--) {
    const atom = formulas.atom(`${at}`, () => at);
    any = diagrams.choose(diagrams.test(atom, at), yes, any);
  }
  const none = diagrams.map(any, (holds) => !holds);
  expect(diagrams.choose(any, no, yes).id).toBe(none.id);
  expect(diagrams.flatMap(any, (holds) => (holds ? no : yes)).id).toBe(none.id);
  expect(formulas.evaluator((at) => at === 20_000, budget)(diagrams.formula(any))).toBe(true);
});
