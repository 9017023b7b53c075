import { EDGE } from '../automata/ranges.js';

export const ABNORMAL = -1;

/**
 * A small machine, started in state 0, that reaches `ABNORMAL` on any string that its form would change.
 * It may also reach it on others, which only costs time, and does on all that are not ASCII. It runs inside the DFA, so
 * it is free.
 */
export type Shape = (state: number, symbol: number) => number;

/** `rows[state][kind]` is the next state. A symbol's kind is the first of `kinds` to match it, and `EDGE`'s is last. */
function shape(kinds: RegExp[], rows: number[][]): Shape {
  const kindOf = (symbol: number): number =>
    symbol < 128 ? kinds.findIndex((kind) => kind.test(String.fromCharCode(symbol))) : -1;
  return (state, symbol) => rows[state]![symbol === EDGE ? kinds.length : kindOf(symbol)] ?? ABNORMAL;
}

const X = ABNORMAL;

export const NEVER = shape([], [[]]);

export const ASCII = shape([/./s], [[0, 0]]);

export const PLAIN_PATH = shape(
  [/\//, /\./, /[^\\]/],
  [
    [1, 1, 2, X], // at the start
    [X, 1, 2, X], // after a slash, or in a segment that is all dots so far
    [1, 2, 2, 2], // in a name
  ],
);

export const PLAIN_HOST = shape(
  [/[a-z0-9_-]/, /\./],
  [
    [1, X, X], // before a label
    [1, 0, 1], // in a label
  ],
);

export const LOWER_CASE = shape(
  [/ /, /[!-@[-~]/],
  [
    [X, 1, 0], // at the start
    [2, 1, 1], // after a visible character
    [2, 1, X], // after a space
  ],
);
