import { type Ranges, union } from '../../vm/automata/ranges.js';
import { anyOf, DIGIT, WORD } from './pattern.js';

/** Where regex engines differ, within the syntax that can be matched in linear time. */
export interface RegexDialect {
  /** `\d`, `\w` (and so `\b`) and `\s`. */
  readonly shorthands: Readonly<Record<'d' | 'w' | 's', Ranges>>;
  /** Adds what the `i` flag makes equal to the members of a set. */
  readonly ignoreCase: (set: Ranges) => Ranges;
  /** Whether `$` also matches before a final newline. */
  readonly dollarAllowsNewline: boolean;
  /** Refuses what some engines read differently or match slowly: `\A`, `\z`, `\uXXXX`, `[\D]`, `(a+)+`. */
  readonly portableOnly: boolean;
}

/** The members of `set` that are letters from `first` on, moved by `shift`. */
function shiftedLetters(set: Ranges, first: number, shift: number): Ranges {
  const clamped = set.map((bound) => Math.min(Math.max(bound, first), first + 26) + shift);
  return clamped.filter((bound, at) => bound !== clamped[at ^ 1]);
}

function ignoreAsciiCase(set: Ranges): Ranges {
  return union([set, shiftedLetters(set, 0x41, 0x20), shiftedLetters(set, 0x61, -0x20)]);
}

export const HUSHSPEC_REGEX: RegexDialect = {
  shorthands: { d: DIGIT, w: WORD, s: anyOf(' \t\n\r\f\v') },
  ignoreCase: ignoreAsciiCase,
  dollarAllowsNewline: false,
  portableOnly: true,
};

/** Refuses the same regexes as a dialect that is not `portableOnly`, without working out its Unicode sets. */
export function syntaxOnly(dialect: RegexDialect): RegexDialect {
  return { ...dialect, shorthands: HUSHSPEC_REGEX.shorthands, ignoreCase: (set) => set };
}
