import { EDGE } from '../automata/ranges.js';

/** What a shape can say, in place of its next state. */
export enum Sign {
  /** The form might change the string, which must be normalised first. */
  abnormal = -1,
  /** The subject ended before this symbol. */
  ended = -2,
  /** The subject starts after this symbol, in state 1. */
  begins = -3,
}

/**
 * A small machine, started in state 0, that finds the subject in a string which is already in its form. It gives up on
 * any other, and on all that is not ASCII, which only costs time. It runs inside the DFA, so it is free.
 */
export type Shape = (state: number, symbol: number) => number;

/** `rows[state][kind]` is the next state. A symbol's kind is the first of `kinds` to match it, and `EDGE`'s is last. */
function shape(kinds: RegExp[], rows: number[][]): Shape {
  const kindOf = (symbol: number): number =>
    symbol < 128 ? kinds.findIndex((kind) => kind.test(String.fromCharCode(symbol))) : -1;
  return (state, symbol) => rows[state]![symbol === EDGE ? kinds.length : kindOf(symbol)] ?? Sign.abnormal;
}

const X = Sign.abnormal;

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
  [/[a-z0-9_-]/, /\./, /:/, /\//],
  [
    [3, X, X, X, X], // before a label of a name, which may turn out to be a scheme
    [2, X, X, X, X], // before a label of a URL's host
    [2, 1, X, Sign.ended, 2], // in that label
    [3, 0, 4, X, 3], // in a label of a name
    [X, X, X, 5, X], // after a colon
    [X, X, X, Sign.begins, X], // after `:/`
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
