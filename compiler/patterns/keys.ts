import type { Ranges } from '../../vm/automata/ranges.js';
import { hashOf } from '../hash.js';
import { oncePer } from '../once-per.js';
import type { Pattern } from './pattern.js';

/* Text that is equal exactly when two sets, or two patterns, are. */

const MAX_SPELT_BOUNDS = 32;

/** A large set goes by its hash: Unicode's `\w` takes 9 KB to spell, and one regex can name it 50,000 times. */
export const setKey = oncePer((set: Ranges): string =>
  set.length <= MAX_SPELT_BOUNDS ? `${set}` : hashOf(new Uint8Array(Int32Array.from(set).buffer)),
);

const characterKey = oncePer(
  ({ kind, set }: Extract<Pattern, { set: Ranges }>): string => `${kind[0]}(${setKey(set)})`,
);

export function patternKey(pattern: Pattern): string {
  if ('parts' in pattern) return `${pattern.kind}(${pattern.parts.map(patternKey)})`;
  if ('body' in pattern) return `repeat(${patternKey(pattern.body)} ${pattern.min} ${pattern.max})`;
  return characterKey(pattern);
}
