/** A set of integers, as ascending bounds: each pair is a range from its first up to, not including, its second. */
export type Ranges = readonly number[];

/** The number of ASCII symbols. */
export const ASCII = 128;
/** The symbol that stands before the start of a subject and after its end. */
export const EDGE = 0x110000;
/** The number of symbols: every code point, and `EDGE`. */
export const SYMBOLS = EDGE + 1;

/** How many of the bounds are at most `value`. */
export function boundsUpTo(bounds: Ranges, value: number): number {
  let low = 0;
  let high = bounds.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (bounds[middle]! <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const contains = (ranges: Ranges, value: number): boolean => (boundsUpTo(ranges, value) & 1) === 1;

export function areEqual(left: Ranges, right: Ranges): boolean {
  if (left === right) return true;
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}

export function union(sets: readonly Ranges[]): Ranges {
  const half = sets.length >> 1;
  return half === 0 ? (sets[0] ?? []) : merge(union(sets.slice(0, half)), union(sets.slice(half)));
}

/** The union of two sets. A set holds what follows an odd number of its bounds. */
export function merge(left: Ranges, right: Ranges): Ranges {
  const merged: number[] = [];
  for (let inLeft = 0, inRight = 0; inLeft + inRight < left.length + right.length; ) {
    const bound = Math.min(left[inLeft] ?? Infinity, right[inRight] ?? Infinity);
    while (left[inLeft] === bound) inLeft++;
    while (right[inRight] === bound) inRight++;
    if (((inLeft | inRight) & 1) !== (merged.length & 1)) merged.push(bound);
  }
  return merged;
}
