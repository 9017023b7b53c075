import { fold } from '../../vm/primitives/text.js';
import { all, any, type Condition, FALSE, type matches, not, type Value } from '../ir/expressions.js';
import { anyOf, char, exactly, literal, type Pattern, repeat, sequence, whole } from '../patterns/pattern.js';

/** How texts are sought in a value: in it or in its items, and as all of one or as a part. */
export interface Search {
  readonly scan: typeof matches;
  readonly isWhole: boolean;
}

const DOTLESS_I = 'ı';
const SPACES = repeat(char(anyOf(' \t\n\r')), 0);

/**
 * Whether one of `texts` is found, whatever its case and the space around it. Our folding takes `ı` for `i`, and
 * Python's does not. That can only add hits to a rule, unless the test is `negated`; then it is made up for.
 */
export function findsText(
  value: Value,
  texts: readonly string[],
  { scan, isWhole }: Search,
  negated: boolean,
): Condition {
  const folded = texts.map(fold);
  const found = scan(value, 'folded', folded.map(isWhole ? exactly : literal));
  if (!negated || !folded.some((text) => text.includes('i'))) return found;
  const isPlain = !texts.some((text) => text.includes(DOTLESS_I));
  const lettered = texts
    .map(letterByLetter)
    .map((text) => (isWhole ? whole(sequence([SPACES, text, SPACES])) : text));
  return all([
    found,
    any([isPlain ? not(scan(value, 'text', [literal(DOTLESS_I)])) : FALSE, scan(value, 'text', lettered)]),
  ]);
}

/** Matches only what Python would, though not all of it: `ß` is not `ss` here. */
function letterByLetter(text: string): Pattern {
  const casesOf = (letter: string): string[] =>
    letter === DOTLESS_I ? [letter] : [letter, letter.toLowerCase(), letter.toUpperCase()];
  const isOneLetter = (each: string): boolean => [...each].length === 1;
  return sequence(
    Array.from(text.trim(), (letter) => char(anyOf(casesOf(letter).filter(isOneLetter).join('')))),
  );
}
