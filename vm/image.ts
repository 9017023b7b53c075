import type { Ranges } from './automata/ranges.js';
import type { Constant } from './constants.js';
import type { Op } from './opcodes.js';

/** `\0pvm` */
export const MAGIC = [0x00, 0x70, 0x76, 0x6d] as const;
export const FORMAT_VERSION = 1;

export const hasMagic = (bytes: Uint8Array): boolean => MAGIC.every((byte, at) => bytes[at] === byte);

export enum Tag {
  null,
  false,
  true,
  natural,
  double,
  string,
  list,
  map,
  hole,
  text_hole,
}

export enum StateKind {
  /** Consumes a code point of class `a`, then goes to `b`. */
  char,
  /** Goes to both `a` and `b`. */
  fork,
  /** Goes to `b` if the symbol before this position is in class `a`. */
  behind,
  /** Goes to `b` if the symbol after this position is in class `a`. */
  ahead,
  /** Finds the labels in class `a`. */
  accept,
}

export interface State {
  readonly kind: StateKind;
  readonly a: number;
  readonly b: number;
}

/** A nondeterministic automaton. Its last state is entered at every position of the subject. */
export interface Automaton {
  /** Indexes `FORMS`: how a string becomes the subject. */
  readonly form: number;
  readonly states: readonly State[];
}

export interface Instruction {
  readonly op: Op;
  readonly a: number;
  readonly b: number;
  readonly c: number;
}

/** The contents of a `.pvm` file. The first constant is the `ProgramInfo`. */
export interface Image {
  readonly constants: readonly Constant[];
  readonly classes: readonly Ranges[];
  readonly automata: readonly Automaton[];
  readonly code: readonly Instruction[];
}
