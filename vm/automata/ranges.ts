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

export function contains(ranges: Ranges, value: number): boolean {
  return (boundsUpTo(ranges, value) & 1) === 1;
}

export function areEqual(left: Ranges, right: Ranges): boolean {
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}

export function union(sets: readonly Ranges[]): Ranges {
  const pairs: [number, number][] = [];
  for (const set of sets) for (let at = 0; at < set.length; at += 2) pairs.push([set[at]!, set[at + 1]!]);
  const merged: number[] = [];
  for (const [from, to] of pairs.sort((left, right) => left[0] - right[0])) {
    if (from <= merged.at(-1)!) merged.push(Math.max(merged.pop()!, to));
    else merged.push(from, to);
  }
  return merged;
}
