import type { Ranges } from './automata/ranges.js';
import { type Constant, isMap } from './constants.js';
import { type Automaton, StateKind } from './image.js';
import { isList } from './json.js';

/*
 * Running an instruction takes time in proportion to its weight times the length of the request, and none runs
 * twice, so the sum of the weights bounds the cost of a decision. These are what its operands add.
 */

export const weightOfConstant = (constant: Constant): number =>
  isList(constant) || isMap(constant)
    ? Object.values(constant).reduce((sum: number, part) => sum + weightOfConstant(part), 1)
    : 1;

export function weightOfAutomaton({ states }: Automaton, classes: readonly Ranges[]): number {
  const named = new Set<number>();
  states.forEach(({ kind, a }) => {
    if (kind !== StateKind.fork) named.add(a);
  });
  return [...named].reduce((sum, index) => sum + classes[index]!.length, states.length);
}
