import { isObject, type Json } from '../../vm/json.js';

/* Upstream compares Python's values, where we have JSON's. */

/** Each doubles the spellings of an operand. */
export const MAX_FLAGS = 6;

const isFlag = (value: unknown): boolean => value === 0 || value === 1 || typeof value === 'boolean';

function scalarsOf(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsOf) : [value];
}

export const hasFewFlags = (operand: unknown): boolean =>
  scalarsOf(operand).filter(isFlag).length <= MAX_FLAGS;

/** Python keeps every digit of an answer that is a larger integer, where JSON's readers round it. */
export const hasExactNumbers = (operand: unknown): boolean =>
  scalarsOf(operand).every((each) => typeof each !== 'number' || Math.abs(each) <= Number.MAX_SAFE_INTEGER);

/** Every value that equals `operand`, given that true is 1 and false is 0 at any depth. */
export function equalsOf(operand: Json): Json[] {
  if (isFlag(operand)) return [Number(operand), Boolean(operand)];
  if (!Array.isArray(operand) && !isObject(operand)) return [operand];
  let spellings: [string, Json][][] = [[]];
  for (const [key, part] of Object.entries<Json>(operand as Json[])) {
    const [only, ...more] = equalsOf(part);
    const copies = more.flatMap((each) =>
      spellings.map((entries): [string, Json][] => [...entries, [key, each]]),
    );
    for (const entries of spellings) entries.push([key, only!]);
    spellings = [...spellings, ...copies];
  }
  return spellings.map((entries) =>
    Array.isArray(operand) ? entries.map(([, item]) => item) : Object.fromEntries(entries),
  );
}

/** As `str` writes an integer, or a float that is not whole. */
export function printed(number: number): string {
  if (number === 0 || Math.abs(number) >= 1e-4) return String(number);
  return number.toExponential().replace(/e-(\d)$/, 'e-0$1');
}
