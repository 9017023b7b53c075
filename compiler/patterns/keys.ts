import type { Ranges } from '../../vm/automata/ranges.js';
import { hashOf } from '../hash.js';
import type { Pattern } from './pattern.js';

/* Text that is equal exactly when two sets, or two patterns, are. */

const MAX_SPELT_BOUNDS = 32;
const setKeys = new WeakMap<Ranges, string>();

/** A large set goes by its hash: Unicode's `\w` takes 9 KB to spell, and one regex can name it 50,000 times. */
export function setKey(set: Ranges): string {
  let key = setKeys.get(set);
  if (key === undefined) {
    key = set.length <= MAX_SPELT_BOUNDS ? `${set}` : hashOf(new Uint8Array(Int32Array.from(set).buffer));
    setKeys.set(set, key);
  }
  return key;
}

const MAX_RECENT_SETS = 256;
const recentSets = new Map<string, Ranges>();

/** The set, or an equal one that is already in memory, so that `[\w-]` costs its 12 KB once. */
export function reused(set: Ranges): Ranges {
  if (set.length <= MAX_SPELT_BOUNDS) return set;
  if (recentSets.size === MAX_RECENT_SETS) recentSets.clear();
  const key = setKey(set);
  if (!recentSets.has(key)) recentSets.set(key, set);
  return recentSets.get(key)!;
}

const characterKeys = new WeakMap<Pattern, string>();

export function patternKey(pattern: Pattern): string {
  if ('parts' in pattern) return `${pattern.kind}(${pattern.parts.map(patternKey)})`;
  if ('body' in pattern) return `repeat(${patternKey(pattern.body)} ${pattern.min} ${pattern.max})`;
  let key = characterKeys.get(pattern);
  if (key === undefined) {
    key = `${pattern.kind}(${setKey(pattern.set)})`;
    characterKeys.set(pattern, key);
  }
  return key;
}
